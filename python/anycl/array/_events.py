"""The list that `Array.events` gives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from anycl import _core
from anycl._runtime.events import Event


def _passed_on(method: Callable[..., Any]) -> Callable[..., Any]:
    def change(self: EventList, *arguments: Any) -> Any:
        before = list(self)
        result = method(self, *arguments)
        for event in before:
            if event not in self:
                self.array._forget_event(event)
        for event in self:
            if event not in before:
                self.array.add_event(event)
        return result

    return change


class EventList(list[Event]):
    """The engine keeps the events. Changes to this list are passed on to it."""

    def __init__(self, array: _core.Array) -> None:
        super().__init__(array._events())
        self.array = array

    append = _passed_on(list.append)
    clear = _passed_on(list.clear)
    extend = _passed_on(list.extend)
    insert = _passed_on(list.insert)
    pop = _passed_on(list.pop)
    remove = _passed_on(list.remove)
    __delitem__ = _passed_on(list.__delitem__)
    __iadd__ = _passed_on(list.__iadd__)
    __setitem__ = _passed_on(list.__setitem__)
