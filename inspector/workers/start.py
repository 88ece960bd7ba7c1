"""Starting a live worker, without importing what it imports."""

from inspector.core.spec import TokenizerSpec
from inspector.workers.channel import Channel


def start_live_worker(spec: TokenizerSpec) -> Channel:
    return Channel("inspector.workers.live", spec)
