"""The setting that makes each unasked copy to the host warn or raise."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from contextvars import ContextVar
from types import FrameType
from typing import Literal, TypeAlias, get_args

from anycl import _core
from anycl._runtime.errors import warn
from anycl.array._settings import setting

Policy: TypeAlias = Literal["allow", "warn", "raise"]

VARIABLE = "ANYCL_HOST_COPIES"
_policy: ContextVar[Policy | None] = ContextVar("host_copies", default=None)

#: These libraries may use a converted array as scratch, and their Cython refuses a read-only one
#: even for reading. Only the exceptions hand results back through an argument.
_RETURN_THEIR_RESULTS = ("pandas.", "scipy.", "sklearn.")
_EXCEPTIONS = ("scipy.ndimage.", "scipy.spatial.distance.", "scipy.sparse._")


class HostCopyWarning(UserWarning):
    """A device array was copied to the host, although the program did not ask for that."""


class HostCopyError(RuntimeError):
    """A device array would have been copied to the host, although the program did not ask for it.

    It is no TypeError or ValueError, as libraries catch those and try another way.
    """


def _check_policy(policy: str, source: str) -> None:
    if policy not in get_args(Policy):
        raise ValueError(f"{source} must be 'allow', 'warn' or 'raise', but got {policy!r}")


def host_copies(policy: Policy) -> AbstractContextManager[None]:
    """Says what an unasked copy to the host does within a `with` block: "allow", "warn" or "raise".

    A copy is unasked if NumPy or another library converts a device array, as `numpy.asarray()`
    does, or if a result is stored in a host array. The choice holds for the current thread or
    asyncio task. Elsewhere the variable ANYCL_HOST_COPIES decides, and the default is "allow".
    """
    _check_policy(policy, "the policy")
    return setting(_policy, policy)


def report_host_copy(array: _core.Array) -> None:
    """Warns or raises as the setting says, before an unasked copy of the array."""
    policy = _policy.get() or os.environ.get(VARIABLE, "").strip().lower() or "allow"
    _check_policy(policy, VARIABLE)
    if policy == "allow":
        return
    message = (
        f"an array of {array.dtype} with the shape {array.shape} is copied to the host unasked; "
        "call its get() where a copy is meant"
    )
    if policy == "raise":
        raise HostCopyError(message)
    warn(message, HostCopyWarning)


def returns_its_results(caller: FrameType | None) -> bool:
    """Tests whether the library call that converts an array is known to hand nothing back in it."""
    is_known = False
    while caller:
        module = f"{caller.f_globals.get('__name__')}."
        if module.startswith(_EXCEPTIONS):
            return False
        if not module.startswith(_RETURN_THEIR_RESULTS):
            break
        is_known, caller = True, caller.f_back
    return is_known
