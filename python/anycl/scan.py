"""User-defined scans (prefix sums)."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from anycl import _cluda, _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, WaitList
from anycl._runtime.programs import Options, _all_options
from anycl.array import Array
from anycl.compyte.dtypes import dtype_to_ctype
from anycl.tools import _user_kernels
from anycl.tools._arguments import DtypedArgument, VectorArg
from anycl.tools._templates import KernelTemplateBase, Pairs

Fetches: TypeAlias = Sequence[tuple[str, str, int]]


class ScanPerformanceWarning(UserWarning):
    """anycl never issues this warning. It exists for programs that filter it."""


def _declare_fetches(fetches: Fetches, arguments: Sequence[DtypedArgument]) -> str:
    arrays = {each.name: each for each in arguments if isinstance(each, VectorArg)}
    lines = []
    for name, array, offset in fetches:
        if array not in arrays:
            raise ValueError(f"{name!r} is fetched from {array!r}, which is not an array argument")
        if offset not in (0, -1):
            raise ValueError(f"{name!r} is fetched at the offset {offset}; it must be 0 or -1")
        position = "i - (i > 0)" if offset else "i"
        lines.append(f"{dtype_to_ctype(arrays[array].dtype)} {name} = {array}[{position}];")
    return "\n".join(lines)


def _with_cluda(preamble: str, code: str) -> str:
    """Adds the CLUDA macros that PyOpenCL's scans have, if the code or a header may use them."""
    names = "|".join(head.partition("(")[0] for head in _cluda.MACROS)
    if not re.search(rf"\b({names}|include)\b", code):
        return preamble
    return _user_kernels.preceded(preamble, _cluda.DEFINITIONS)


class GenericScanKernelBase:
    """Scans the values of `input_expr`, such as "x[i]", by `scan_expr`, such as "a + b".

    `scan_expr` must be associative; `a` is the earlier operand. `output_statement` sees result `i`
    as `item`, the one before as `prev_item`, and the last of all as `last_item`. All code sees the
    `arguments`, a C parameter list, and the number of elements `N`. Every input is read as it was
    before any output.

    Where `is_segment_start_expr`, of `i` and its input `a`, is true, the scan starts afresh, unless
    `scan_expr` sees to that itself by using `across_seg_boundary`. Each `(name, array, offset)` of
    `input_fetch_exprs` declares `name` as `array[i + offset]` for those two expressions; the offset
    is 0 or -1, and the first element is its own predecessor.
    """

    _is_sequential = False

    def __init__(
        self,
        ctx: Context,
        dtype: DTypeLike,
        arguments: _user_kernels.Arguments,
        input_expr: str,
        scan_expr: str,
        neutral: str | None,
        output_statement: str,
        is_segment_start_expr: str | None = None,
        input_fetch_exprs: Fetches | None = None,
        index_dtype: DTypeLike | None = None,
        name_prefix: str = "scan",
        options: Options = None,
        preamble: str = "",
        devices: Sequence[Any] | None = None,
    ) -> None:
        _user_kernels.require_text(
            input_expr=input_expr, scan_expr=scan_expr, output_statement=output_statement
        )
        self.context = ctx
        self.devices = ctx.devices if devices is None else devices
        self.options = options
        self.dtype = np.dtype(dtype)
        self.index_dtype = np.dtype(np.int32 if index_dtype is None else index_dtype)
        self.parsed_args = _user_kernels.parse(arguments)
        code = SimpleNamespace(
            input=input_expr,
            combine=scan_expr,
            neutral="" if neutral is None else str(neutral),
            output=output_statement,
            dtype=self.dtype,
            type=dtype_to_ctype(self.dtype),
            starts_segment=is_segment_start_expr or "",
            before_input=_declare_fetches(input_fetch_exprs or (), self.parsed_args),
            index=self.index_dtype,
            is_sequential=self._is_sequential,
        )
        dtypes = [self.dtype, *(each.dtype for each in self.parsed_args)]
        all_options = _all_options(ctx, options)
        snippets = (input_expr, scan_expr, code.neutral, output_statement, code.starts_segment)
        text = "\n".join([preamble, *snippets, *re.findall(r"-D\s*\S+", all_options)])
        types = _user_kernels.typedefs_for(
            text, f"{preamble} {all_options}", index_type=self.index_dtype, scan_type=self.dtype
        )
        self._kernel = _core.ScanKernel(
            _user_kernels.parameters_of(self.parsed_args),
            code,
            name_prefix + "_kernel",
            _user_kernels.with_headers(_with_cluda(preamble, text), dtypes) + types,
            all_options,
        )

    @cached_property
    def _stages(self) -> list[_user_kernels.Stage]:
        return _user_kernels.stages(self._kernel, self.context, self.devices[0])

    @property
    def first_level_scan_info(self) -> _user_kernels.Stage:
        """The kernel that finds the total of each part of the input."""
        return self._stages[1]

    @property
    def second_level_scan_info(self) -> _user_kernels.Stage:
        """The kernel that scans those totals."""
        return self._stages[2]

    @property
    def final_update_info(self) -> _user_kernels.Stage:
        """The kernel that scans each part and runs `output_statement`."""
        return self._stages[0]

    def __call__(
        self,
        *args: Any,
        queue: CommandQueue | None = None,
        allocator: Any = None,
        size: int | None = None,
        wait_for: WaitList = None,
    ) -> Event:
        """Scans `size` elements, by default as many as the first array has.

        Temporaries come from the context's pool, whatever the `allocator`.
        """
        return self._kernel.run(args, queue, None if size is None else int(size), wait_for)


class GenericScanKernel(GenericScanKernelBase):
    __doc__ = GenericScanKernelBase.__doc__


class GenericDebugScanKernel(GenericScanKernelBase):
    """A GenericScanKernel in which one work-item takes the elements in order."""

    _is_sequential = True


def _have_opposite_orders(first: Array, second: Array) -> bool:
    orders = {(each.flags.c_contiguous, each.flags.f_contiguous) for each in (first, second)}
    return orders == {(True, False), (False, True)}


class _ArrayScanKernel(GenericScanKernel):
    _result: str

    def __init__(
        self,
        ctx: Context,
        dtype: DTypeLike,
        scan_expr: str,
        neutral: str | None = None,
        name_prefix: str = "scan",
        options: Options = None,
        preamble: str = "",
        devices: Sequence[Any] | None = None,
    ) -> None:
        super().__init__(
            ctx,
            dtype,
            [VectorArg(dtype, "input_ary"), VectorArg(dtype, "output_ary")],
            "input_ary[i]",
            scan_expr,
            neutral,
            f"output_ary[i] = {self._result};",
            index_dtype=np.int64,
            name_prefix=name_prefix,
            options=options,
            preamble=preamble,
            devices=devices,
        )

    def __call__(  # type: ignore[override]
        self,
        input_ary: Array,
        output_ary: Array | str | None = None,
        allocator: Any = None,
        queue: CommandQueue | None = None,
    ) -> Array:
        """Scans in place, into `output_ary`, or if that is "new" into a new array."""
        queue = queue or input_ary.queue
        if output_ary is None:
            output_ary = input_ary
        elif isinstance(output_ary, str):
            if output_ary != "new":
                raise ValueError(f"the output is an array, None or 'new', but got {output_ary!r}")
            order = "C" if input_ary.flags.c_contiguous or not input_ary.flags.f_contiguous else "F"
            allocator = allocator or input_ary.allocator
            output_ary = Array(queue, input_ary.shape, input_ary.dtype, order, allocator)
        if output_ary.shape != input_ary.shape:
            raise ValueError(
                f"the input has the shape {input_ary.shape}, but the output {output_ary.shape}"
            )
        if _have_opposite_orders(input_ary, output_ary):
            raise ValueError(
                "one array is in C order and the other in Fortran order; copy one of them"
            )
        super().__call__(input_ary, output_ary, queue=queue)
        return output_ary


class InclusiveScanKernel(_ArrayScanKernel):
    """Scans one array. With "a + b", [1, 2, 3] becomes [1, 3, 6]."""

    _result = "item"


class ExclusiveScanKernel(_ArrayScanKernel):
    """Scans one array. With "a + b", [1, 2, 3] becomes [0, 1, 3]."""

    _result = "prev_item"


class ScanTemplate(KernelTemplateBase):
    """A GenericScanKernel whose types and constants `build()` fills in.

    It needs the type `scan_t`, and takes `index_t`.
    """

    def __init__(
        self,
        arguments: _user_kernels.Arguments,
        input_expr: str,
        scan_expr: str,
        neutral: str | None,
        output_statement: str,
        is_segment_start_expr: str | None = None,
        input_fetch_exprs: Fetches | None = None,
        name_prefix: str = "scan",
        preamble: str = "",
        template_processor: str | None = None,
    ) -> None:
        super().__init__(template_processor)
        self.arguments = arguments
        self.input_expr = input_expr
        self.scan_expr = scan_expr
        self.neutral = neutral
        self.output_statement = output_statement
        self.is_segment_start_expr = is_segment_start_expr
        self.input_fetch_exprs = input_fetch_exprs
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
        devices: Sequence[Any] | None = None,
        scan_cls: type[GenericScanKernelBase] = GenericScanKernel,
    ) -> GenericScanKernelBase:
        render = self.get_renderer(type_aliases, var_values, context, options)
        arguments = render.render_argument_list(self.arguments, more_arguments)
        return scan_cls(
            context,
            render.parse_type("scan_t"),
            arguments,
            render(self.input_expr) or "",
            render(self.scan_expr) or "",
            render(self.neutral),
            render(self.output_statement) or "",
            render(self.is_segment_start_expr),
            self.input_fetch_exprs,
            render.parse_type("index_t") if "index_t" in render.type_aliases else None,
            render(self.name_prefix) or "scan",
            options,
            render.preamble(context, declare_types, arguments, self.preamble, more_preamble),
            devices,
        )
