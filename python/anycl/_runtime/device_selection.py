"""Selects devices by arguments, environment variables or a prompt."""

from __future__ import annotations

import _thread
import os
from _weakref import ref
from collections.abc import Callable, Sequence
from typing import TypeVar

from anycl import _core
from anycl._runtime.constants import device_type, status_code
from anycl._runtime.devices import Context, Device, Platform, default_device, get_platforms
from anycl._runtime.errors import RuntimeError

Choice = TypeVar("Choice", Platform, Device)


def _menu(choices: Sequence[Choice]) -> str:
    names = (_core.printable(choice.name) for choice in choices)
    return "\n".join(f"  [{number}] {name}" for number, name in enumerate(names))


def _pick(choices: Sequence[Choice], answer: str, kind: str) -> Choice:
    """Returns the choice with this index or this text in its name.

    An empty answer means the first.
    """
    answer = answer.strip()
    if answer.isdecimal() and int(answer) < len(choices):
        return choices[int(answer)]
    # A short number is a position that does not exist, but "4090" is part of a name.
    if not (answer.isdecimal() and len(answer) < 3):
        for choice in choices:
            if answer.lower() in choice.name.lower():
                return choice
    lines = [f"no {kind} matches {answer!r}; there are:", _menu(choices) or "  none"]
    lines += [f"anycl {_core.printable(why)}" for why in _core.set_aside().splitlines()]
    raise RuntimeError("\n".join(lines), status_code.DEVICE_NOT_FOUND, "choose_devices")


def _pick_devices(platform: Platform, answer: str) -> list[Device]:
    devices = platform.get_devices()
    return [_pick(devices, part, "device") for part in answer.split(",")]


def _prompt(choices: Sequence[Choice], kind: str) -> str:
    return input(f"Choose {kind}:\n{_menu(choices)}\nChoice [0]: ") if len(choices) > 1 else ""


def get_test_platforms_and_devices(
    plat_dev_string: str | None = None,
) -> list[tuple[Platform, list[Device]]]:
    """Returns the platforms and devices that a string such as "0:0,1;intel:i5" selects.

    The string defaults to PYOPENCL_TEST. Without either, all devices are selected.
    """
    selection = plat_dev_string or os.environ.get("PYOPENCL_TEST")
    platforms = get_platforms()
    if not selection:
        return [(platform, platform.get_devices()) for platform in platforms]
    selected = []
    for entry in selection.split(";"):
        name, _, devices = entry.replace("=", ":").partition(":")
        platform = _pick(platforms, name, "platform")
        selected.append(
            (platform, _pick_devices(platform, devices) if devices else platform.get_devices())
        )
    return selected


def choose_devices(
    interactive: bool | None = None, answers: Sequence[str | int] | None = None
) -> list[Device]:
    """Returns one or more devices of one platform.

    `answers` name a platform and then its devices, as in `["nvidia", "0,1"]`. Without them,
    PYOPENCL_CTX ("nvidia:0,1") decides, then PYOPENCL_TEST, and else it is the best device that
    works. Only `interactive=True` asks the user for what is left open.
    """
    if answers is None:
        if selection := os.environ.get("PYOPENCL_CTX"):
            answers = selection.split(":")
        elif os.environ.get("PYOPENCL_TEST"):
            for _, devices in get_test_platforms_and_devices():
                if devices:
                    return devices[:1]
    if not answers and not interactive:
        return [default_device()]

    given = [str(answer) for answer in answers or ()]
    if len(given) > 2:
        raise RuntimeError(
            f"{':'.join(given)!r} has more parts than a platform and its devices",
            status_code.INVALID_VALUE,
            "choose_devices",
        )
    platforms = get_platforms()
    platform = _pick(platforms, given[0] if given else _prompt(platforms, "a platform"), "platform")
    if len(given) == 2:
        return _pick_devices(platform, given[1])
    return _pick_devices(
        platform, _prompt(platform.get_devices(), "devices, as in 0,1") if interactive else ""
    )


def find_device(name: str) -> Device:
    """Returns the first device of the type "cpu" or "gpu", or else with this text in its name."""
    devices = [device for platform in get_platforms() for device in platform.get_devices()]
    kind = {"cpu": device_type.CPU, "gpu": device_type.GPU}.get(name.strip().lower(), 0)
    of_kind = [device for device in devices if device.type & kind]
    return of_kind[0] if of_kind else _pick(devices, name, "device")


class _DefaultContext:
    """The context of the default queue, which a program's own default context can be too."""

    lock = _thread.RLock()
    context: Context | None = None
    #: The last default context that the program made, for as long as it uses that.
    programs_own: Callable[[], Context | None] = staticmethod(lambda: None)
    is_shared = False


def share_default_context() -> None:
    """From now on, `create_some_context()` returns the context of the default queue."""
    _DefaultContext.is_shared = True


def default_context() -> Context:
    """Returns the context of the default queue, which lasts as long as the process."""
    with _DefaultContext.lock:
        if _DefaultContext.context is None:
            own = _DefaultContext.programs_own() if _DefaultContext.is_shared else None
            _DefaultContext.context = own or Context(choose_devices())
        return _DefaultContext.context


def create_some_context(
    interactive: bool | None = None, answers: Sequence[str | int] | None = None
) -> Context:
    """Returns a context with the devices of `choose_devices()`: by default the best that works.

    Once `anycl.numpy` is imported, the default context is that of its arrays, so the two mix.
    """
    devices = choose_devices(interactive, answers)
    if interactive or answers:
        return Context(devices)
    if _DefaultContext.is_shared and default_context().devices == devices:
        return default_context()
    context = Context(devices)
    _DefaultContext.programs_own = ref(context)
    return context
