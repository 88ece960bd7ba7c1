"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
import uuid
from pathlib import Path

from inspector.core.errors import InspectorError, naming_file


def write_atomically(path: Path, data: bytes | bytearray) -> None:
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    with naming_file(path):
        if target.exists() and not os.access(target, os.W_OK):
            raise InspectorError(f"{path}: the file is read-only")
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # a device or a pipe must not be replaced
            return
        try:
            with draft.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
