"""The arguments of generated kernels."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from anycl.compyte.dtypes import dtype_to_ctype, parse_c_arg_backend


class Argument(ABC):
    """One argument of a kernel."""

    name: str

    @abstractmethod
    def declarator(self) -> str:
        """Returns the argument's declaration in the kernel's parameter list."""


@dataclass(init=False, unsafe_hash=True)
class DtypedArgument(Argument):
    """An argument with a registered dtype."""

    dtype: np.dtype[Any]
    name: str

    def __init__(self, dtype: DTypeLike, name: str) -> None:
        self.dtype = np.dtype(dtype)
        self.name = name


class ScalarArg(DtypedArgument):
    """A scalar argument, which is passed by value."""

    def declarator(self) -> str:
        return f"{dtype_to_ctype(self.dtype)} {self.name}"


@dataclass(init=False, unsafe_hash=True)
class VectorArg(DtypedArgument):
    """An array argument. `with_offset` makes it two parameters: the buffer, and an offset in bytes.

    `is_const` promises that the kernel only reads it. As in PyOpenCL, the compiler is not told.
    """

    with_offset: bool
    is_const: bool = field(default=False, compare=False, repr=False)

    def __init__(
        self, dtype: DTypeLike, name: str, with_offset: bool = False, *, is_const: bool = False
    ) -> None:
        super().__init__(dtype, name)
        self.with_offset = with_offset
        self.is_const = is_const

    def declarator(self) -> str:
        pointer = f"__global {dtype_to_ctype(self.dtype)} *{self.name}"
        return f"{pointer}__base, long {self.name}__offset" if self.with_offset else pointer


@dataclass(unsafe_hash=True)
class OtherArg(Argument):
    """An argument that is declared by the text `decl`, such as an image."""

    decl: str
    name: str

    def declarator(self) -> str:
        return self.decl


ArgDType: TypeAlias = np.dtype[Any] | None
ArgType: TypeAlias = np.dtype[Any] | VectorArg | None


def parse_declaration(
    text: str, with_offset: bool, name_to_dtype: Callable[[str], np.dtype[Any]] | None
) -> DtypedArgument:
    if re.search(r"\b(__)?(local|constant)\s", text):
        raise RuntimeError(f"{text.strip()!r}: only global pointers and values can be arguments")

    def vector(dtype: np.dtype[Any], name: str) -> DtypedArgument:
        # After the star, it is the pointer that is const.
        is_const = re.match(r"[^*]*\bconst\b", text) is not None
        return VectorArg(dtype, name, with_offset, is_const=is_const)

    plain = re.sub(r"\b(__)?global\b", " ", text)
    return parse_c_arg_backend(plain, ScalarArg, vector, name_to_dtype)


def parse_c_arg(c_arg: str, with_offset: bool = False) -> DtypedArgument:
    """Parses a declaration such as "const float *x"."""
    return parse_declaration(c_arg, with_offset, None)


def split_declarations(arguments: str | Sequence[Any]) -> Sequence[Any]:
    if isinstance(arguments, str):
        return [part for part in arguments.split(",") if part.strip()]
    return arguments


def parse_arg_list(
    arguments: str | Sequence[str | Argument], with_offset: bool = False
) -> list[Any]:
    """Parses a string such as "float a, float *x", or a list of declarations and `Argument`s."""
    parsed = []
    for each in split_declarations(arguments):
        if isinstance(each, str):
            parsed.append(parse_c_arg(each, with_offset))
        elif isinstance(each, VectorArg) and with_offset:
            parsed.append(VectorArg(each.dtype, each.name, True, is_const=each.is_const))
        else:
            parsed.append(each)
    return parsed


def _scalar_dtype(argument: Argument) -> ArgDType:
    return argument.dtype if isinstance(argument, ScalarArg) else None


def get_arg_list_arg_types(arg_types: Sequence[Argument]) -> tuple[ArgType, ...]:
    """Returns the types for `Kernel.set_arg_types()`, after which the kernel takes Arrays."""
    return tuple(each if isinstance(each, VectorArg) else _scalar_dtype(each) for each in arg_types)


def get_arg_list_scalar_arg_dtypes(arg_types: Sequence[Argument]) -> list[ArgDType]:
    """Returns the dtypes for `Kernel.set_scalar_arg_dtypes()`, for buffers and offsets."""
    dtypes = []
    for argument in arg_types:
        dtypes.append(_scalar_dtype(argument))
        if isinstance(argument, VectorArg) and argument.with_offset:
            dtypes.append(np.dtype(np.int64))
    return dtypes


def get_arg_offset_adjuster_code(arg_types: Sequence[Argument]) -> str:
    """Returns the statements that make a pointer of each buffer and its offset."""
    lines = []
    for each in arg_types:
        if isinstance(each, VectorArg) and each.with_offset:
            pointer, name = f"__global {dtype_to_ctype(each.dtype)} *", each.name
            address = f"(__global char *) {name}__base + {name}__offset"
            lines.append(f"{pointer}{name} = ({pointer}) ({address});")
    return "\n".join(lines)


def _process_code_for_macro(code: str) -> str:
    """Formats `code` as the body of a `#define`, where a `//` comment would swallow the rest."""
    return re.sub(r"//[^\n]*", "", code.replace("//CL//", "")).replace("\n", " \\\n")
