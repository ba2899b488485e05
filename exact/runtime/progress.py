"""Progress of long loops. The library only reports it; the command line draws it."""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Listener(Protocol):
    def update(self, loop: object, label: str, done: int, total: int | None) -> None: ...

    def finish(self, loop: object) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, telling the listener, if there is one, how many are done."""
    listener = _listener.get()
    if listener is None:
        yield from items
        return
    if total is None and isinstance(items, Sized):
        total = len(items)
    loop = object()
    try:
        for done, item in enumerate(items):
            listener.update(loop, label, done, total)
            yield item
    finally:
        listener.finish(loop)
