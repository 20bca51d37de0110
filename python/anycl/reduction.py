"""User-defined reductions."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import WaitList
from anycl._runtime.programs import Options, _all_options
from anycl.array import Array
from anycl.compyte.dtypes import dtype_to_ctype
from anycl.tools import _user_kernels
from anycl.tools._arguments import VectorArg
from anycl.tools._templates import KernelTemplateBase, Pairs


class ReductionKernel:
    """Combines the values of `map_expr`, such as "x[i] * y[i]", by `reduce_expr`, such as "a + b".

    `reduce_expr` must be associative and commutative. `arguments` is a C parameter list; without it
    and `map_expr`, the kernel reduces one array of `dtype_out`.
    """

    def __init__(
        self,
        ctx: Context,
        dtype_out: DTypeLike,
        neutral: str,
        reduce_expr: str,
        map_expr: str | None = None,
        arguments: _user_kernels.Arguments | None = None,
        name: str = "reduce_kernel",
        options: Options = None,
        preamble: str = "",
    ) -> None:
        _user_kernels.require_text(reduce_expr=reduce_expr, name=name, preamble=preamble)
        self._context = ctx
        self.dtype_out = np.dtype(dtype_out)
        parsed = _user_kernels.parse(
            [VectorArg(dtype_out, "in")] if arguments is None else arguments
        )
        dtypes = [self.dtype_out, *(each.dtype for each in parsed)]
        code = f"{preamble} {map_expr} {reduce_expr} {neutral}"
        self._kernel = _core.ReductionKernel(
            _user_kernels.parameters_of(parsed),
            "in[i]" if map_expr is None else map_expr,
            reduce_expr,
            str(neutral),
            self.dtype_out,
            dtype_to_ctype(self.dtype_out),
            name,
            _user_kernels.with_headers(preamble, dtypes, code),
            _all_options(ctx, options),
        )

    @cached_property
    def _stages(self) -> list[_user_kernels.Stage]:
        return _user_kernels.stages(self._kernel, self._context, self._context.devices[0])

    @property
    def stage_1_inf(self) -> _user_kernels.Stage:
        """The kernel that maps the elements and combines them into partial results."""
        return self._stages[0]

    @property
    def stage_2_inf(self) -> _user_kernels.Stage:
        """The kernel that merges the partial results."""
        return self._stages[1]

    def __call__(
        self,
        *args: Any,
        return_event: bool = False,
        queue: CommandQueue | None = None,
        allocator: Any = None,
        wait_for: WaitList = None,
        out: Array | None = None,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
    ) -> Any:
        """Returns the result as a 0-d array or in `out`, and with `return_event` its event too.

        `range` gives the values of `i`. So does `slice`, but relative to the first array.
        """
        placement = None
        if queue is not None or allocator is not None:
            first = next((each for each in args if isinstance(each, Array)), None)
            placement = _core.Placement(
                queue or getattr(first, "queue", None),
                allocator or getattr(first, "allocator", None),
            )
        result = self._kernel.run(
            args, placement, _user_kernels.positions(args, range, slice), wait_for, out
        )
        if out is not None:
            result = out
        return (result, result._events()[-1]) if return_event else result


class ReductionTemplate(KernelTemplateBase):
    """A ReductionKernel whose types and constants `build()` fills in. It needs `reduction_t`."""

    def __init__(
        self,
        arguments: _user_kernels.Arguments,
        neutral: str,
        reduce_expr: str,
        map_expr: str | None = None,
        is_segment_start_expr: str | None = None,
        input_fetch_exprs: Sequence[Any] | None = None,
        name_prefix: str = "reduce",
        preamble: str = "",
        template_processor: str | None = None,
    ) -> None:
        super().__init__(template_processor)
        self.arguments = arguments
        self.neutral = neutral
        self.reduce_expr = reduce_expr
        self.map_expr = map_expr
        self.name_prefix = name_prefix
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
        devices: object = None,
    ) -> ReductionKernel:
        render = self.get_renderer(type_aliases, var_values, context, options)
        arguments = render.render_argument_list(self.arguments, more_arguments)
        return ReductionKernel(
            context,
            render.parse_type("reduction_t"),
            render(self.neutral) or "",
            render(self.reduce_expr) or "",
            render(self.map_expr),
            arguments,
            render(self.name_prefix) or "reduce",
            options,
            render.preamble(context, declare_types, arguments, self.preamble, more_preamble),
        )
