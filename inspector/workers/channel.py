"""A child process and the pipe to it. Imports little, so that workers can start before Qt."""

import contextlib
import importlib
import multiprocessing
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

Send = Callable[[object], None]
Inbox = queue.SimpleQueue[Any]


class Exited:
    """The last message from a process that ended without being asked to."""


class Channel:
    """Runs `serve(inbox, send, *args)` of a module. Nothing here ever blocks the caller."""

    def __init__(self, module: str, *args: object) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_child, args=(module, theirs, args), daemon=True)
        self._process.start()
        theirs.close()
        self._outbox: queue.SimpleQueue[Iterator[object] | None] = queue.SimpleQueue()
        self._closed = False
        self._sending = threading.Lock()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    def listen(self, receive: Send) -> None:
        """Start talking. `receive` is called on another thread."""
        threading.Thread(target=self._read, args=(receive,), daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(iter([message]))

    def send_at_once(self, message: object) -> None:
        """Saves the wait for another thread. Only for a small message into an empty pipe."""
        with self._sending, contextlib.suppress(OSError):
            self._pipe.send(message)

    def send_all(self, messages: Iterator[object]) -> None:
        """Send many messages, each made only when the pipe is ready for it."""
        self._outbox.put(messages)

    def close(self) -> None:
        self._closed = True
        self._process.kill()
        self._outbox.put(None)

    def _read(self, receive: Send) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                message = self._pipe.recv()
                if not self._closed:
                    receive(message)
        if not self._closed:
            receive(Exited())
        self._process.join()

    def _write(self) -> None:
        with contextlib.suppress(OSError):  # the reader reports a process that has gone
            while (messages := self._outbox.get()) is not None:
                for message in messages:
                    with self._sending:
                        self._pipe.send(message)


def _child(module: str, pipe: Any, args: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's business
    _die_with_parent()
    serve = importlib.import_module(module).serve
    inbox: Inbox = queue.SimpleQueue()
    threading.Thread(target=_pump, args=(pipe, inbox), daemon=True).start()
    lock = threading.Lock()

    def send(message: object) -> None:
        with lock, contextlib.suppress(OSError):
            pipe.send(message)

    serve(inbox, send, *args)


def _pump(pipe: Any, inbox: Inbox) -> None:
    try:
        while True:
            inbox.put(pipe.recv())
    finally:
        os._exit(0)  # the pipe closes when the parent ends, however it ends


def _die_with_parent() -> None:
    """On Linux this also ends a worker whose library call holds the GIL for ever."""
    if sys.platform == "linux":
        import ctypes

        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
