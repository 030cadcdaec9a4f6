"""How a model tells its views that it changed."""

from collections.abc import Callable
from typing import Generic, ParamSpec

P = ParamSpec("P")


class Notifier(Generic[P]):
    """Calls its listeners, in the order they came, on the caller's thread."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def listen(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def forget(self, listener: Callable[P, object]) -> None:
        self._listeners = [each for each in self._listeners if each != listener]

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in tuple(self._listeners):
            listener(*args, **kwargs)


def listen_all(listener: Callable[[], object], *notifiers: Notifier[[]]) -> None:
    for notifier in notifiers:
        notifier.listen(listener)
