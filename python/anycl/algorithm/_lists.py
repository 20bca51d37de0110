"""Builds many lists of different lengths in parallel."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.events import Event, WaitList
from anycl._runtime.programs import Options
from anycl.array import Array, zeros
from anycl.compyte.dtypes import dtype_to_ctype
from anycl.elementwise import ElementwiseKernel
from anycl.tools import VectorArg, _user_kernels, memoize_method


@dataclass
class BuiltList:
    """The list of object `i` is `lists[starts[i]:starts[i + 1]]`, and `count` is their total.

    If empty lists were eliminated, `starts` covers only the `num_nonempty_lists` objects in
    `nonempty_indices`, and `compressed_indices[i]` counts those of them that precede object `i`.
    """

    count: int | None
    starts: Array | None
    lists: Array | None = None
    num_nonempty_lists: int | None = None
    nonempty_indices: Array | None = None
    compressed_indices: Array | None = None


def _without_empty_lists(starts: Array, counts: Array, count: int) -> BuiltList:
    """Returns the layout of the non-empty lists. `counts` has a leading zero."""
    is_filled = counts != 0
    ends = _core.flatnonzero(is_filled)
    kept = Array(starts.queue, ends.size + 1, starts.dtype, allocator=starts.allocator).fill(0)
    kept[1:] = starts[ends]
    before = _core.cumsum(is_filled, None, starts.dtype)
    return BuiltList(count, kept, None, ends.size, (ends - 1).astype(starts.dtype), before)


class ListOfListsBuilder:
    """Builds a list for each of many objects, under each of the names in `list_names_and_dtypes`.

    `generate_template` defines `void generate(LIST_ARG_DECL USER_ARG_DECL index_type i)`, which
    calls `APPEND_name(value)` for the entries of object `i`. It runs twice, first only to count, so
    it must have no other effect. `USER_ARG_DECL` declares the `arg_decls`; `LIST_ARGS` and
    `USER_ARGS` pass them on to another function.

    `count_sharing` maps a list to another that always gets an entry just before it does. The lists
    named in `eliminate_empty_output_lists` leave out the objects without entries.
    """

    def __init__(
        self,
        context: Context,
        list_names_and_dtypes: Sequence[tuple[str, DTypeLike]],
        generate_template: str,
        arg_decls: _user_kernels.Arguments,
        count_sharing: Mapping[str, str] | None = None,
        devices: Sequence[Any] | None = None,
        name_prefix: str = "plb_build_list",
        options: Options = None,
        preamble: str = "",
        debug: bool = False,
        complex_kernel: bool = False,
        eliminate_empty_output_lists: Collection[str] | bool = False,
    ) -> None:
        self.context = context
        self.list_names_and_dtypes = list_names_and_dtypes
        self.generate_template = generate_template
        self.arg_decls = _user_kernels.parse(arg_decls)
        self.count_sharing = dict(count_sharing or {})
        self.name_prefix = name_prefix
        self.options = options
        self.preamble = preamble
        self._dtypes = {name: np.dtype(dtype) for name, dtype in list_names_and_dtypes}
        self._counted = [name for name in self._dtypes if name not in self.count_sharing]
        if isinstance(eliminate_empty_output_lists, bool):
            eliminate_empty_output_lists = self._counted if eliminate_empty_output_lists else []
        self.eliminate_empty_output_lists = list(eliminate_empty_output_lists)
        self._require_lists([*self.count_sharing, *self.eliminate_empty_output_lists])
        for child, parent in self.count_sharing.items():
            if parent not in self._counted:
                raise ValueError(f"{child!r} shares the count of {parent!r}, which has none")

    def _require_lists(self, names: Collection[str]) -> None:
        for name in names:
            if name not in self._dtypes:
                raise ValueError(f"there is no list {name!r} among {list(self._dtypes)}")

    def _append(self, name: str, writes: bool) -> str:
        if name in self.count_sharing:
            position = f"*plg_{self.count_sharing[name]}_next - 1"
            return f"plg_{name}_list[{position}] = (value);" if writes else ""
        store = f"plg_{name}_list[*plg_{name}_next] = (value);" if writes else ""
        return f"{store} ++*plg_{name}_next;"

    @memoize_method
    def _kernel(self, index: np.dtype[Any], built: tuple[str, ...], writes: bool) -> Any:
        """Builds the counting or the writing kernel.

        It takes the user's arguments, then each list's counts or starts, and if it `writes` the
        lists.
        """
        counted = [name for name in built if name in self._counted]
        user = [
            VectorArg(each.dtype, each.name, is_const=each.is_const)
            if isinstance(each, VectorArg)
            else each
            for each in self.arg_decls
        ]
        places = [VectorArg(index, f"plg_{name}_places") for name in counted]
        lists = [VectorArg(self._dtypes[name], f"plg_{name}_list") for name in built if writes]
        macros = {
            "USER_ARG_DECL": [each.declarator() for each in user],
            "USER_ARGS": [each.name for each in user],
            "LIST_ARG_DECL": [f"index_type *plg_{name}_next" for name in counted]
            + [each.declarator() for each in lists],
            "LIST_ARGS": [f"plg_{name}_next" for name in counted] + [each.name for each in lists],
        }
        preamble = [self.preamble, f"typedef {dtype_to_ctype(index)} index_type;"]
        preamble.append(f"#define PLB_{'WRITE' if writes else 'COUNT'}_STAGE")
        for macro, items in macros.items():
            preamble.append(f"#define {macro} {''.join(f'{item}, ' for item in items)}")
        for name in self._dtypes:
            append = self._append(name, writes) if name in built else ""
            preamble.append(f"#define APPEND_{name}(value) {{ {append} }}")
        preamble += ['#line 1 "<generate_template>"', self.generate_template]
        text = "\n".join(preamble)

        # PyOpenCL's manual shows both orders.
        is_user_first = re.search(r"\bgenerate\s*\(\s*USER_ARG_DECL", self.generate_template)
        order = "USER_ARGS LIST_ARGS" if is_user_first else "LIST_ARGS USER_ARGS"
        body = [
            f"index_type plg_{name}_next[1] = {{{f'plg_{name}_places[i]' if writes else 0}}};"
            for name in counted
        ]
        body.append(f"generate({order} i);")
        body += [f"plg_{name}_places[i + 1] = *plg_{name}_next;" for name in counted if not writes]
        return ElementwiseKernel(
            self.context,
            [*user, *places, *lists],
            "\n".join(body),
            f"{self.name_prefix}_{'write' if writes else 'count'}",
            self.options,
            preamble=_user_kernels.with_headers(text, self._dtypes.values(), text),
        )

    def __call__(
        self,
        queue: CommandQueue,
        n_objects: int,
        *args: Any,
        allocator: Any = None,
        omit_lists: Collection[str] = (),
        wait_for: WaitList = None,
    ) -> tuple[dict[str, BuiltList], Event]:
        """Returns the lists by their names, and an event.

        It waits until the entries are counted.
        """
        omitted = set(omit_lists)
        self._require_lists(omitted)
        built = tuple(name for name in self._dtypes if name not in omitted)
        for child, parent in self.count_sharing.items():
            if parent in omitted and child not in omitted:
                raise ValueError(f"{parent!r} cannot be omitted, as {child!r} shares its count")
        index = np.dtype(np.int32 if n_objects < 2**31 - 1 else np.int64)
        call = {"range": slice(int(n_objects)), "queue": queue}

        counted = [name for name in built if name in self._counted]
        counts = [zeros(queue, n_objects + 1, index, allocator=allocator) for _ in counted]
        self._kernel(index, built, False)(*args, *counts, wait_for=wait_for, **call)
        starts = [_core.cumsum(each, None, index) for each in counts]
        totals = [_core.sum(each, None, False, None, None, None) for each in counts]

        layouts = {}
        for name, of_objects, places, total in zip(counted, counts, starts, totals, strict=True):
            count = int(total.get())
            if count.bit_length() >= 8 * index.itemsize:
                raise OverflowError(f"the list {name!r} has {count} entries, too many for {index}")
            layouts[name] = (
                _without_empty_lists(places, of_objects, count)
                if name in self.eliminate_empty_output_lists
                else BuiltList(count, places)
            )
        results = {}
        for name in built:
            layout = layouts[self.count_sharing.get(name, name)]
            entries = Array(queue, layout.count or 0, self._dtypes[name], allocator=allocator)
            results[name] = replace(layout, lists=entries)
        lists = [result.lists for result in results.values()]
        return results, self._kernel(index, built, True)(*args, *starts, *lists, **call)
