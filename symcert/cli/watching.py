"""What goes on beside a command's work: its progress is drawn, and a signal stops it at once."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NoReturn

from symcert import progress
from symcert.cli.console import PROGRESS

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_TICK = 0.25
"""Seconds between two drawings of the progress line."""


@contextmanager
def watched(typing: bool) -> Iterator[None]:
    """Show progress on a terminal, unless someone is `typing` input on it, and stop at once on a signal.

    Python runs a signal's handler only between two steps of the main thread, which may be inside a library for
    minutes. So a second thread, woken through a socket, also listens.
    """
    with ExitStack() as undo:
        if sys.stderr.isatty() and not typing:
            undo.callback(progress.listener.reset, progress.listener.set(PROGRESS.update))
            undo.enter_context(PROGRESS.shown())
        if threading.current_thread() is threading.main_thread():
            undo.enter_context(_handled_by(_stop))
            undo.callback(progress.guard.reset, progress.guard.set(_left_to_the_system))
            hearing, waking = socket.socketpair()
            undo.enter_context(waking).setblocking(False)
            undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(waking.fileno()))
            threading.Thread(target=_watch, args=[hearing], daemon=True).start()
        yield


def _watch(hearing: socket.socket) -> None:
    """Each byte heard is the number of a signal. The watch ends when the other end is closed."""
    with hearing:
        hearing.settimeout(_TICK)
        while True:
            try:
                heard = hearing.recv(1)
            except TimeoutError:
                PROGRESS.draw()
                continue
            if not heard:
                return
            if heard[0] in _STOPS:
                _stop(heard[0])


_STOPPING = threading.RLock()


def _stop(number: int, _frame: object = None) -> NoReturn:
    with _STOPPING:  # both threads may get here, and one message is enough
        if disk := sys.modules.get("symcert.files.disk"):
            for draft in list(getattr(disk, "DRAFTS", ())):
                with suppress(OSError):
                    os.unlink(draft)
        with suppress(OSError):
            os.write(2, f"{PROGRESS.erasure()}symcert: interrupted\n".encode())
        os._exit(128 + number)


@contextmanager
def _left_to_the_system() -> Iterator[None]:
    """No thread of Python can run meanwhile, so a signal ends the process by itself. A shell shows the same status."""
    PROGRESS.draw()
    with _handled_by(signal.SIG_DFL):
        yield


@contextmanager
def _handled_by(handler: Any) -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, stays so."""
    with ExitStack() as undo:
        for number in _STOPS:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                undo.callback(signal.signal, number, signal.signal(number, handler))
        yield
