"""Hands jobs to processes that can be killed, since library calls cannot be interrupted."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from inspector.core.errors import InspectorError
from inspector.workers.channel import Channel, Exited, Send
from inspector.workers.jobs import Call, Failed, Progress

# Every process loads its own copy of each tokenizer, so quick jobs queue for a warm one.
_QUICK_PROCESSES = 2


@dataclass(eq=False)
class Ticket:
    call: Call
    receive: Send  # gets any number of Progress, and then Done or Failed


class JobPool:
    """Lives on one thread; `post` must run a function on that thread."""

    def __init__(self, post: Callable[[Callable[[], None]], None]) -> None:
        self._post = post
        self._idle: list[Channel] = []
        self._running: dict[Channel, Ticket] = {}
        self._waiting: deque[Ticket] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._running or self._waiting)

    def submit(self, ticket: Ticket) -> None:
        """A job that reports progress is taken to be long, and never waits for another."""
        if ticket.call.reports_progress:
            self._start(ticket)
        else:
            self._waiting.append(ticket)
            self._dispatch()

    def cancel(self, ticket: Ticket) -> None:
        if ticket in self._waiting:
            self._waiting.remove(ticket)
        for channel in [c for c, running in self._running.items() if running is ticket]:
            del self._running[channel]
            channel.close()
        self._dispatch()

    def close(self) -> None:
        for channel in [*self._idle, *self._running]:
            channel.close()
        self._idle, self._running, self._waiting = [], {}, deque()

    def _dispatch(self) -> None:
        while self._waiting:
            quick = sum(not ticket.call.reports_progress for ticket in self._running.values())
            if quick >= _QUICK_PROCESSES:
                return
            self._start(self._waiting.popleft())

    def _start(self, ticket: Ticket) -> None:
        channel = self._idle.pop() if self._idle else self._spawn()
        self._running[channel] = ticket
        channel.send(ticket.call)

    def _spawn(self) -> Channel:
        channel = Channel("inspector.workers.jobs")
        channel.listen(lambda message: self._post(lambda: self._receive(channel, message)))
        return channel

    def _receive(self, channel: Channel, message: object) -> None:
        ticket = self._running.get(channel)
        if isinstance(message, Exited):
            self._running.pop(channel, None)
            self._idle = [other for other in self._idle if other is not channel]
            channel.close()
            message = Failed(InspectorError("The job's process crashed or ran out of memory."))
        elif ticket and not isinstance(message, Progress):
            del self._running[channel]
            self._idle.append(channel)
            if len(self._idle) > _QUICK_PROCESSES:
                self._idle.pop(0).close()
        self._dispatch()
        if ticket:
            ticket.receive(message)
