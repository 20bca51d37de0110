"""Sharing memory with OpenGL."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any, NoReturn

from anycl import _core
from anycl._runtime.constants import context_properties, gl_context_info, status_code
from anycl._runtime.devices import (
    CommandQueue,
    Context,
    ContextProperties,
    Device,
    Platform,
    flatten_properties,
)
from anycl._runtime.errors import usage_error
from anycl._runtime.events import Event, WaitList
from anycl._runtime.images import Image
from anycl._runtime.memory import MemoryObject, MemoryObjectHolder

_SHARING_KEYS = {context_properties.GL_CONTEXT_KHR, context_properties.CGL_SHAREGROUP_KHR}


def have_gl() -> bool:
    """Returns True. A device's `extensions` say whether it can share with OpenGL."""
    return True


def _require_sharing(routine: str, context: Context) -> None:
    """Raises unless the context can share, since a driver without the extension may crash."""
    for device in context.devices:
        if "cl_khr_gl_sharing" not in device.extensions.split():
            raise usage_error(
                routine,
                f"{device.name!r} cannot share with OpenGL: it lacks cl_khr_gl_sharing",
                status_code.INVALID_OPERATION,
            )
    if not _SHARING_KEYS & dict(context.properties).keys():
        raise usage_error(
            routine,
            "the context was made without get_gl_sharing_context_properties()",
            status_code.INVALID_CONTEXT,
        )


class _Shared:
    def get_gl_object_info(self: Any) -> tuple[int, int]:
        """Returns the object's `gl_object_type` and its OpenGL name."""
        return _core.gl_object_info(self)

    @property
    def gl_object(self) -> int:
        """The object's OpenGL name."""
        return self.get_gl_object_info()[1]


class GLBuffer(_Shared, MemoryObject):
    """An OpenGL buffer object."""

    def __init__(self, context: Context, flags: int, bufobj: int) -> None:
        _require_sharing("clCreateFromGLBuffer", context)
        self._adopt(_core.create_gl_buffer(context, flags, bufobj))


class GLRenderBuffer(_Shared, MemoryObject):
    """An OpenGL renderbuffer."""

    def __init__(self, context: Context, flags: int, bufobj: int) -> None:
        _require_sharing("clCreateFromGLRenderbuffer", context)
        self._adopt(_core.create_gl_renderbuffer(context, flags, bufobj))


class GLTexture(_Shared, Image):
    """An OpenGL texture. The target determines its dimensions, so `dims` is ignored."""

    def __init__(
        self,
        context: Context,
        flags: int,
        texture_target: int,
        miplevel: int,
        texture: int,
        dims: int | None = None,
    ) -> None:
        _require_sharing("clCreateFromGLTexture", context)
        self._adopt(_core.create_gl_texture(context, flags, texture_target, miplevel, texture))

    def get_gl_texture_info(self, param: int) -> int:
        """Returns the result of a `gl_texture_info` query."""
        return _core.gl_texture_info(self, param)


def enqueue_acquire_gl_objects(
    queue: CommandQueue, mem_objects: Iterable[MemoryObjectHolder], wait_for: WaitList = None
) -> Event:
    """Acquires objects from OpenGL, so that the queue's commands can use them."""
    _require_sharing("clEnqueueAcquireGLObjects", queue.context)
    return _core.pass_gl_objects(queue, True, mem_objects, wait_for)


def enqueue_release_gl_objects(
    queue: CommandQueue, mem_objects: Iterable[MemoryObjectHolder], wait_for: WaitList = None
) -> Event:
    """Releases acquired objects to OpenGL."""
    _require_sharing("clEnqueueReleaseGLObjects", queue.context)
    return _core.pass_gl_objects(queue, False, mem_objects, wait_for)


def get_gl_context_info_khr(
    properties: ContextProperties, param_name: int, platform: Platform | None = None
) -> Device | list[Device] | None:
    """Returns the device that drives an OpenGL context, or all that can share with it."""
    if platform is not None:
        properties = list({context_properties.PLATFORM: platform, **dict(properties)}.items())
    addresses = _core.gl_context_devices(flatten_properties(properties), param_name)
    devices = [Device.from_int_ptr(address, False) for address in addresses]
    if param_name == gl_context_info.DEVICES_FOR_GL_CONTEXT_KHR:
        return devices
    return devices[0] if devices else None


def get_gl_sharing_context_properties() -> list[tuple[int, Any]]:
    """Returns the properties that a Context needs to share with this thread's OpenGL context."""
    import ctypes

    if sys.platform == "darwin":
        get_apple_cgl_share_group()
    keys = context_properties
    systems = (
        [("opengl32", "wglGetCurrentContext", "wglGetCurrentDC", keys.WGL_HDC_KHR)]
        if sys.platform == "win32"
        else [
            ("libGL.so.1", "glXGetCurrentContext", "glXGetCurrentDisplay", keys.GLX_DISPLAY_KHR),
            ("libEGL.so.1", "eglGetCurrentContext", "eglGetCurrentDisplay", keys.EGL_DISPLAY_KHR),
        ]
    )
    for name, get_context, get_display, display_key in systems:
        try:
            library = ctypes.CDLL(name)
        except OSError:
            continue
        getter = ctypes.CFUNCTYPE(ctypes.c_void_p)
        if current := getter((get_context, library))():
            return [(keys.GL_CONTEXT_KHR, current), (display_key, getter((get_display, library))())]
    raise usage_error(
        "clCreateContext",
        "this thread has no current OpenGL context",
        status_code.INVALID_OPERATION,
    )


def get_apple_cgl_share_group() -> NoReturn:
    """Raises, since anycl does not share with OpenGL on macOS."""
    problem = "anycl cannot share with CGL, which is OpenGL on macOS"
    raise usage_error("clCreateContext", problem, status_code.INVALID_OPERATION)
