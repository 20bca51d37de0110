"""Events, and waiting for them."""

from __future__ import annotations

import _thread
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Self, TypeAlias

from anycl import _core
from anycl._runtime import queries
from anycl._runtime.constants import command_execution_status, command_type
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.errors import Error
from anycl._runtime.handles import Handle
from anycl._runtime.info import get_info


class ProfilingInfoGetter(queries.ProfilingQueries):
    """An event's times in nanoseconds, such as `start` and `end`."""

    def __init__(self, event: Event) -> None:
        self.event = event

    def get_info(self, param: int) -> int:
        return self.event.get_profiling_info(param)


def _run_callbacks() -> None:
    while True:
        callback, status = _core.next_callback()
        try:
            callback(status)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
        del callback


@cache
def _start_callback_thread() -> None:
    _thread.start_new_thread(_run_callbacks, ())


class Event(Handle, queries.EventQueries, _core.Event):
    """The status of one enqueued command."""

    _native = _core.Event
    _subject = _core.Subject.event

    def wait(self) -> None:
        """Waits for the command, and raises if it failed. Ctrl-C ends the wait."""
        _core.wait((self,))

    def get_profiling_info(self, param: int) -> int:
        """Returns the result of a `profiling_info` query. The queue needs PROFILING_ENABLE."""
        time: int = get_info(_core.Subject.profiling, param, self._address)
        return time

    @property
    def profile(self) -> ProfilingInfoGetter:
        """The command's timestamps, as in `event.profile.end - event.profile.start`."""
        return ProfilingInfoGetter(self)

    def set_callback(self, type: int, cb: Callable[[int], object]) -> None:
        """Calls `cb(status)` once the command has the status `type`, or has failed.

        Callbacks run one after another on a thread of their own, and may use OpenCL.
        """
        _start_callback_thread()
        _core.post_on_status(self, type, cb)

    def _describe(self) -> str:
        status = command_execution_status.to_string(self.command_execution_status, "failed (%d)")
        return f"{command_type.to_string(self.command_type, '%#x')}, {status}"


WaitList: TypeAlias = Sequence[Event] | None

# This holds addresses, not objects, since an unset event still blocks commands after it is dropped.
_unset_user_events: set[int] = set()


class UserEvent(Event):
    """An event that the host completes."""

    def __init__(self, context: Context) -> None:
        self._adopt(_core.create_user_event(context))
        _unset_user_events.add(self._address)

    def set_status(self, status: int) -> None:
        """Sets the status to COMPLETE, or to a negative code that fails dependent commands."""
        _core.set_status(self, status)
        _unset_user_events.discard(self._address)


class NannyEvent(Event):
    """The event of a transfer, which keeps the host memory alive.

    Dropping the event waits for the transfer, unless that might hang on a UserEvent.
    """

    _ward: Any = None
    _pin: object = None

    @classmethod
    def _watch(cls, address: int, ward: object, pin: object, is_blocking: bool) -> Self:
        """Adopts the event of a transfer.

        `pin` keeps the memory of the host object `ward` from moving.
        """
        event = cls.from_int_ptr(address, False)
        event._ward, event._pin = ward, pin
        if is_blocking:
            event.wait()
        return event

    def get_ward(self) -> Any:
        """Returns the host object of the transfer, or None after `wait()`."""
        return self._ward

    def wait(self) -> None:
        """Waits for the transfer, and releases the host memory."""
        try:
            _core.wait((self,))
        except BaseException:
            self._hand_over()
            raise
        self._ward = self._pin = None

    def _hand_over(self) -> None:
        """Leaves the release of the host memory to the driver's completion callback."""
        if self._pin is not None:
            _core.keep_until_complete(self, self._pin)
            self._ward = self._pin = None

    __del__ = _core.finalise

    def _finalise(self) -> None:
        if self._pin is None:
            return
        if _unset_user_events:
            self._hand_over()
            return
        try:  # noqa: SIM105  contextlib may be gone while the interpreter exits.
            self.wait()
        except Error:
            pass


def wait_for_events(events: Iterable[Event]) -> None:
    """Waits for all the events, which must share a context."""
    _core.wait(events)


def enqueue_marker(queue: CommandQueue, wait_for: WaitList = None) -> Event:
    """Enqueues a marker, which completes after `wait_for` or else after all earlier commands."""
    return _core.marker(queue, wait_for)


def enqueue_barrier(queue: CommandQueue, wait_for: WaitList = None) -> Event:
    """Enqueues a barrier: a marker that all later commands wait for."""
    return _core.barrier(queue, wait_for)
