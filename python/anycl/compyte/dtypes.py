"""The registry that maps the names of C types to dtypes and back."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

Parsed = TypeVar("Parsed")


class TypeNameNotKnown(RuntimeError):
    """No dtype is registered under this name."""


class DTypeRegistry:
    """Maps C type names to dtypes.

    A dtype may have several names, of which the first is canonical.
    """

    def __init__(self) -> None:
        self.name_to_dtype: dict[str, np.dtype[Any]] = {}
        self.dtype_to_name: dict[np.dtype[Any], str] = {}

    def get_or_register_dtype(
        self, names: str | Sequence[str], dtype: DTypeLike | None = None
    ) -> np.dtype[Any]:
        """Returns the dtype of these names.

        With a `dtype`, names that are new are registered for it.
        """
        names = [names] if isinstance(names, str) else list(names)
        if dtype is None:
            for name in names:
                if name not in self.name_to_dtype:
                    raise TypeNameNotKnown(f"no dtype is registered as {name!r}")
            dtype = self.name_to_dtype[names[0]]
        wanted = np.dtype(dtype)
        for name in names:
            if self.name_to_dtype.get(name, wanted) != wanted:
                raise RuntimeError(f"{name!r} stands for {self.name_to_dtype[name]}, not {wanted}")
        wanted = self.name_to_dtype.get(self.dtype_to_name.setdefault(wanted, names[0]), wanted)
        self.name_to_dtype.update(dict.fromkeys(names, wanted))
        return wanted

    def dtype_to_ctype(self, dtype: DTypeLike) -> str:
        """Returns the name of `dtype` in C."""
        if dtype is None:
            raise ValueError("None is not a dtype")
        name = self.dtype_to_name.get(np.dtype(dtype))
        if name is None:
            raise ValueError(
                f"the dtype {np.dtype(dtype)} has no name in C; give it one with "
                "get_or_register_dtype()"
            )
        return name


def _register_integers(reg: DTypeRegistry, name: str, size: int) -> None:
    """Registers a signed and an unsigned integer type under every spelling that C has for them."""
    endings = ("", " int") if name not in ("char", "int") else ("",)
    for sign, kind in (("signed", "i"), ("unsigned", "u")):
        stems = [name] * (kind == "i") + [f"{sign} {name}", f"{name} {sign}"]
        spellings = [stem + ending for stem in stems for ending in endings]
        reg.get_or_register_dtype(spellings + [sign] * (name == "int"), f"{kind}{size}")


def fill_registry_with_c_types(
    reg: DTypeRegistry, respect_windows: bool, include_bool: bool = True
) -> None:
    """Registers C's types.

    With `respect_windows`, `long` has the size that it has on this system.
    """
    long_size = np.dtype("l").itemsize if respect_windows else 8
    for name, size in (
        ("char", 1),
        ("short", 2),
        ("int", 4),
        ("long", long_size),
        ("long long", 8),
    ):
        _register_integers(reg, name, size)
    reg.get_or_register_dtype("float", np.float32)
    reg.get_or_register_dtype("double", np.float64)
    if include_bool:
        reg.get_or_register_dtype("bool", np.bool_)


def fill_registry_with_opencl_c_types(reg: DTypeRegistry) -> None:
    for name, size in (("char", 1), ("short", 2), ("int", 4), ("long", 8)):
        reg.get_or_register_dtype(f"u{name}", f"u{size}")
        _register_integers(reg, name, size)
    reg.get_or_register_dtype("intptr_t", np.intp)
    reg.get_or_register_dtype("uintptr_t", np.uintp)
    reg.get_or_register_dtype("half", np.float16)
    reg.get_or_register_dtype("float", np.float32)
    reg.get_or_register_dtype("double", np.float64)


def fill_registry_with_c99_stdint_types(reg: DTypeRegistry) -> None:
    for bits in (8, 16, 32, 64):
        reg.get_or_register_dtype(f"int{bits}_t", f"int{bits}")
        reg.get_or_register_dtype(f"uint{bits}_t", f"uint{bits}")
    reg.get_or_register_dtype("uintptr_t", np.uintp)


def fill_registry_with_c99_complex_types(reg: DTypeRegistry) -> None:
    reg.get_or_register_dtype("float complex", np.complex64)
    reg.get_or_register_dtype("double complex", np.complex128)
    reg.get_or_register_dtype("long double complex", np.clongdouble)


TYPE_REGISTRY = DTypeRegistry()
fill_registry_with_opencl_c_types(TYPE_REGISTRY)
TYPE_REGISTRY.get_or_register_dtype("cfloat_t", np.complex64)
TYPE_REGISTRY.get_or_register_dtype("cdouble_t", np.complex128)
# OpenCL C gives bool no size, so NumPy's bool is passed as a byte.
TYPE_REGISTRY.dtype_to_name[np.dtype(np.bool_)] = "uchar"

NAME_TO_DTYPE = TYPE_REGISTRY.name_to_dtype
DTYPE_TO_NAME = TYPE_REGISTRY.dtype_to_name
dtype_to_ctype = TYPE_REGISTRY.dtype_to_ctype
get_or_register_dtype = TYPE_REGISTRY.get_or_register_dtype


def register_dtype(dtype: DTypeLike, c_names: str | Sequence[str], alias_ok: bool = False) -> None:
    """Registers a dtype, as `get_or_register_dtype()` does. A second name needs `alias_ok`."""
    if not alias_ok and np.dtype(dtype) in DTYPE_TO_NAME:
        raise RuntimeError(f"{np.dtype(dtype)} is registered already, as {dtype_to_ctype(dtype)!r}")
    get_or_register_dtype(c_names, dtype)


_QUALIFIERS = re.compile(r"\b(?:const|volatile|restrict|__restrict|__restrict__)\b")
_DECLARATION = re.compile(r"(\w[\w\s]*?)\s*(\*\s*|\s)([A-Za-z_]\w*)\s*((?:\[\s*\w*\s*\]\s*)*)")


def parse_c_arg_backend(
    c_arg: str,
    scalar_arg_factory: Callable[[np.dtype[Any], str], Parsed],
    vec_arg_factory: Callable[[np.dtype[Any], str], Parsed],
    name_to_dtype: (
        Callable[[str], np.dtype[Any]] | Mapping[str, np.dtype[Any]] | DTypeRegistry | None
    ) = None,
) -> Parsed:
    """Calls a factory with the dtype and the name in a declaration such as "const float *x"."""
    match = _DECLARATION.fullmatch(_QUALIFIERS.sub(" ", c_arg).strip())
    if not match:
        raise ValueError(f"{c_arg!r} does not declare a scalar or a pointer, as 'float *x' does")
    words, star, name, brackets = match.groups()
    type_name = " ".join(words.split())
    names = TYPE_REGISTRY if name_to_dtype is None else name_to_dtype
    if isinstance(names, DTypeRegistry):
        names = names.name_to_dtype
    try:
        dtype = names[type_name] if isinstance(names, Mapping) else names(type_name)
    except (KeyError, TypeNameNotKnown):
        raise ValueError(
            f"unknown type {type_name!r} in {c_arg.strip()!r}; register it with "
            "get_or_register_dtype()"
        ) from None
    return (vec_arg_factory if "*" in star or brackets else scalar_arg_factory)(dtype, name)
