"""Kernels that run a snippet of OpenCL C for each element."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from typing import Any, TextIO

import numpy as np
from numpy.typing import DTypeLike

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, WaitList
from anycl._runtime.kernels import Kernel
from anycl._runtime.programs import Options, Program, _all_options
from anycl.tools import _user_kernels
from anycl.tools._arguments import (
    Argument,
    DtypedArgument,
    ScalarArg,
    VectorArg,  # noqa: F401  Programs import it from here.
    get_arg_list_arg_types,
    get_arg_offset_adjuster_code,
    parse_arg_list,
)
from anycl.tools._templates import KernelTemplateBase, Pairs

_PLAIN_KERNEL = """
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define PYOPENCL_ELWISE_CONTINUE continue
#line 1 "<preamble>"
{preamble}
#line 1 "<anycl>"
__kernel void {name}({parameters}) {{
int lid = get_local_id(0), gsize = get_global_size(0);
int work_group_start = get_local_size(0) * get_group_id(0);
long i;
{loop_prep}
;{loop} {{
#line 1 "<operation>"
{operation}
;}}
#line 1 "<after_loop>"
{after_loop}
;}}
"""
_COUNT_LOOP = "for (i = work_group_start + lid; i < n; i += gsize)"
_RANGE_LOOP = """for (i = start + step * (work_group_start + lid);
     step > 0 ? i < stop : i > stop; i += step * gsize)"""


def get_elwise_program(
    context: Context,
    arguments: Sequence[Argument],
    operation: str,
    *,
    name: str = "elwise_kernel",
    options: Options = None,
    preamble: str = "",
    loop_prep: str = "",
    after_loop: str = "",
    use_range: bool = False,
) -> Program:
    """Builds a program that runs the operation in a grid-stride loop, so any global size works.

    `arguments` must include `n`, or with `use_range` `start`, `stop` and `step`.
    """
    source = _PLAIN_KERNEL.format(
        preamble=preamble,
        name=name,
        parameters=", ".join(each.declarator() for each in arguments),
        loop_prep=loop_prep,
        loop=_RANGE_LOOP if use_range else _COUNT_LOOP,
        operation=operation,
        after_loop=after_loop,
    )
    return Program(context, source).build(options)


class ElementwiseKernel:
    """Runs `operation`, such as "z[i] = a * x[i]", for each `i` below the first array's size `n`.

    `arguments` is a C parameter list. `PYOPENCL_ELWISE_CONTINUE` ends the work for one `i`.
    `preamble` stands before the kernel, and each work-item runs `loop_prep` before its elements
    and `after_loop` after them.
    """

    def __init__(
        self,
        context: Context,
        arguments: _user_kernels.Arguments,
        operation: str,
        name: str = "elwise_kernel",
        options: Options = None,
        *,
        preamble: str = "",
        loop_prep: str = "",
        after_loop: str = "",
        auto_preamble: bool = True,
    ) -> None:
        _user_kernels.require_text(operation=operation, name=name, preamble=preamble)
        _user_kernels.require_text(loop_prep=loop_prep, after_loop=after_loop)
        self.context = context
        self.arguments = arguments
        self.operation = operation
        self.name = name
        self.options = options
        parsed = _user_kernels.parse(arguments)
        if auto_preamble:
            preamble = _user_kernels.with_headers(preamble, (each.dtype for each in parsed))
        self._parsed, self._preamble = parsed, preamble
        self._loop_prep, self._after_loop = loop_prep, after_loop
        self._kernel = _core.ElementwiseKernel(
            _user_kernels.parameters_of(parsed),
            operation,
            name,
            preamble,
            _all_options(context, options),
            loop_prep,
            after_loop,
        )

    def get_kernel(self, use_range: bool = False) -> tuple[Kernel, list[DtypedArgument]]:
        """Returns the operation as a plain Kernel for contiguous arrays, and its arguments.

        The arguments end in `n`, or with `use_range` in `start`, `stop` and `step`. Any global size
        works.
        """
        bounds = ("start", "stop", "step") if use_range else ("n",)
        arguments = parse_arg_list(self._parsed, with_offset=True)
        arguments += [ScalarArg(np.int64, name) for name in bounds]
        program = get_elwise_program(
            self.context,
            arguments,
            self.operation,
            name=self.name,
            options=self.options,
            preamble=self._preamble,
            loop_prep=f"{get_arg_offset_adjuster_code(arguments)}\n{self._loop_prep}",
            after_loop=self._after_loop,
            use_range=use_range,
        )
        kernel = Kernel(program, self.name)
        kernel.set_arg_types(get_arg_list_arg_types(arguments))
        return kernel, arguments

    def __call__(
        self,
        *args: Any,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
        capture_as: str | TextIO | None = None,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
    ) -> Event:
        """Enqueues the kernel, and returns its event.

        `range` gives the values of `i`. So does `slice`, but relative to the first array.
        `capture_as` is a file that gets a program which repeats the call.
        """
        positions = _user_kernels.positions(args, range, slice)
        if capture_as is not None:
            self._capture(capture_as, args, positions, queue, wait_for)
        return self._kernel.run(args, queue, positions, wait_for)

    def _capture(
        self,
        file: str | TextIO,
        args: Sequence[Any],
        positions: range | None,
        queue: CommandQueue | None,
        wait_for: WaitList,
    ) -> None:
        arrays: list[Any] = [each for each in args if isinstance(each, _core.Array)]
        if not arrays or not all(each.flags.forc for each in arrays):
            raise ValueError("only a call with contiguous arrays can be captured")
        first = arrays[0]
        bounds = (
            [first.size] if positions is None else [positions.start, positions.stop, positions.step]
        )
        after = [*(wait_for or ()), *(event for each in arrays for event in each._events())]
        kernel, _ = self.get_kernel(positions is not None)
        kernel.capture_call(
            file, queue or first.queue, first.size, None, *args, *bounds, wait_for=after
        )


def get_elwise_kernel_and_types(
    context: Context,
    arguments: _user_kernels.Arguments,
    operation: str,
    *,
    use_range: bool = False,
    **keywords: Any,
) -> tuple[Kernel, list[DtypedArgument]]:
    """Returns `ElementwiseKernel(...).get_kernel(use_range)`."""
    return ElementwiseKernel(context, arguments, operation, **keywords).get_kernel(use_range)


def get_elwise_kernel(
    context: Context, arguments: _user_kernels.Arguments, operation: str, **keywords: Any
) -> Kernel:
    """Returns only the Kernel of `get_elwise_kernel_and_types()`."""
    return get_elwise_kernel_and_types(context, arguments, operation, **keywords)[0]


class ElementwiseTemplate(KernelTemplateBase):
    """An ElementwiseKernel whose types and constants `build()` fills in."""

    def __init__(
        self,
        arguments: _user_kernels.Arguments,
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
        return ElementwiseKernel(
            context,
            arguments,
            render(self.operation) or "",
            render(self.name) or "elwise",
            options,
            preamble=render.preamble(
                context, declare_types, arguments, self.preamble, more_preamble
            ),
        )


def complex_dtype_to_name(dtype: DTypeLike) -> str:
    """Returns the prefix of the dtype's functions in pyopencl-complex.h."""
    names = {"complex64": "cfloat", "complex128": "cdouble"}
    if np.dtype(dtype).name not in names:
        raise RuntimeError(f"{np.dtype(dtype)} is not a complex type")
    return names[np.dtype(dtype).name]


def real_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    """Returns the dtype of a complex dtype's real part, and any other dtype as it is."""
    return np.empty(0, dtype).real.dtype
