"""Kernels that run a snippet of OpenCL C for each element."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from anycl import _core, _custom
from anycl._devices import CommandQueue, Context
from anycl._events import Event, WaitList
from anycl._programs import Options, _all_options
from anycl.tools._arguments import ScalarArg, VectorArg  # noqa: F401  Programs import them from here.
from anycl.tools._templates import KernelTemplateBase, Pairs


class ElementwiseKernel:
    """Runs `operation`, such as "z[i] = a * x[i]", for each `i` below the first array's size `n`.

    `arguments` is a C parameter list. `PYOPENCL_ELWISE_CONTINUE` ends the work for one `i`.
    `preamble` stands before the kernel, and `loop_prep` and `after_loop` around the operation.
    """

    def __init__(
        self,
        context: Context,
        arguments: _custom.Arguments,
        operation: str,
        name: str = "elwise_kernel",
        options: Options = None,
        *,
        preamble: str = "",
        loop_prep: str = "",
        after_loop: str = "",
        auto_preamble: bool = True,
    ) -> None:
        self.context = context
        self.arguments = arguments
        self.operation = operation
        self.name = name
        self.options = options
        parsed = _custom.parse(arguments)
        statements = operation.replace("PYOPENCL_ELWISE_CONTINUE", "continue")
        if loop_prep or after_loop:
            statements = f"{loop_prep};\ndo {{\n{statements}\n;}} while (0);\n{after_loop}"
        if auto_preamble:
            preamble = _custom.with_headers(preamble, (each.dtype for each in parsed))
        self._kernel = _core.ElementwiseKernel(
            _custom.parameters_of(parsed),
            statements,
            name,
            preamble,
            _all_options(context, options),
        )

    def __call__(
        self,
        *args: Any,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
    ) -> Event:
        """`range` gives the values of `i`. So does `slice`, but in terms of the first array."""
        return self._kernel.run(args, queue, _custom.positions(args, range, slice), wait_for)


class ElementwiseTemplate(KernelTemplateBase):
    """An ElementwiseKernel whose types and constants `build()` fills in."""

    def __init__(
        self,
        arguments: _custom.Arguments,
        operation: str,
        name: str = "elwise",
        preamble: str = "",
        template_processor: str | None = None,
    ) -> None:
        super().__init__(template_processor)
        self.arguments = arguments
        self.operation = operation
        self.name = name
        self.preamble = preamble

    def build_inner(
        self,
        context: Context,
        type_aliases: Pairs = (),
        var_values: Pairs = (),
        more_preamble: str = "",
        more_arguments: Any = (),
        declare_types: Sequence[Any] = (),
        options: Sequence[str] | None = None,
    ) -> ElementwiseKernel:
        render = self.get_renderer(type_aliases, var_values, context, options)
        arguments = render.render_argument_list(self.arguments, more_arguments)
        types = render.get_type_decl_preamble(context.devices[0], declare_types, arguments)
        return ElementwiseKernel(
            context,
            arguments,
            render(self.operation) or "",
            render(self.name) or "elwise",
            options,
            preamble=f"{types}\n{render(self.preamble)}\n{render(more_preamble)}",
        )


def complex_dtype_to_name(dtype: DTypeLike) -> str:
    """The prefix of its functions in pyopencl-complex.h."""
    names = {"complex64": "cfloat", "complex128": "cdouble"}
    if np.dtype(dtype).name not in names:
        raise RuntimeError(f"{np.dtype(dtype)} is no complex type")
    return names[np.dtype(dtype).name]


def real_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    """The dtype of a complex number's parts. Any other is its own."""
    return np.empty(0, dtype).real.dtype
