"""Long work says what it is doing here. Only the command line listens."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def report(text: str) -> None:
    if (listen := listener.get()) is not None:
        listen(text)
