"""Kernels whose types and constants are filled in at build time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import anycl as cl
from anycl.compyte.dtypes import NAME_TO_DTYPE, dtype_to_ctype
from anycl.tools._arguments import Argument, DtypedArgument, parse_declaration, split_declarations
from anycl.tools._structs import declare_types

Pairs = Mapping[str, Any] | Iterable[tuple[str, Any]]


def _render_mako(text: str, variables: Mapping[str, Any]) -> str:
    try:
        from mako.template import Template
    except ImportError:
        raise ImportError("this template is written for Mako; pip install mako") from None
    return str(Template(text, strict_undefined=True).render(**variables))


_PROCESSORS: dict[str | None, Callable[[str, Mapping[str, Any]], str]] = {
    None: lambda text, _: text,
    "none": lambda text, _: text,
    "printf": lambda text, variables: text % variables,
    "mako": _render_mako,
}


class _TextTemplate:
    def __init__(self, text: str, processor: str | None) -> None:
        if marker := re.match(r"\s*//CL(?::(\w+))?//", text):
            text, processor = text[marker.end() :], marker[1] or processor
        if processor not in _PROCESSORS:
            raise ValueError(f"a template is 'printf', 'mako' or 'none', but got {processor!r}")
        self.text = text
        self.processor = processor

    def render(self, variables: Mapping[str, Any]) -> str:
        return _PROCESSORS[self.processor](self.text, variables)


class _TemplateRenderer:
    """One choice of a template's types and variables. Calling it renders a text."""

    def __init__(
        self,
        template: KernelTemplateBase,
        type_aliases: Pairs,
        var_values: Pairs,
        context: cl.Context | None,
        options: Sequence[str] | None,
    ) -> None:
        self.template = template
        self.type_aliases: dict[str, DTypeLike] = dict(type_aliases)
        self.var_dict = dict(var_values)
        self.context = context
        self.options = options

    def __call__(self, txt: str | None) -> str | None:
        return None if txt is None else self.template.get_text_template(txt).render(self.var_dict)

    def get_rendered_kernel(self, txt: str, kernel_name: str) -> cl.Kernel:
        if self.context is None:
            raise ValueError("only a renderer with a context can build")
        program = cl.Program(self.context, self(txt) or "").build(self.options)
        return cl.Kernel(program, self.var_dict.get("kernel_name_prefix", "") + kernel_name)

    def parse_type(self, typename: DTypeLike) -> np.dtype[Any]:
        """Returns the dtype for an alias, a C type name, or anything that numpy.dtype() takes."""
        if isinstance(typename, str):
            if typename in self.type_aliases:
                return np.dtype(self.type_aliases[typename])
            if typename in NAME_TO_DTYPE:
                return NAME_TO_DTYPE[typename]
            raise ValueError(f"unknown type {typename!r}: it is neither an alias nor registered")
        return np.dtype(typename)

    def render_argument_list(self, *arg_lists: Any, with_offset: bool = False) -> list[Argument]:
        arguments = []
        for given in arg_lists:
            text = re.sub(r"/\*.*?\*/", "", self(given) or "") if isinstance(given, str) else given
            for each in split_declarations(text):
                is_text = isinstance(each, str)
                arguments.append(
                    parse_declaration(each, with_offset, self.parse_type) if is_text else each
                )
        return arguments

    def get_type_decl_preamble(
        self,
        device: cl.Device,
        decl_type_names: Sequence[Any],
        arguments: Sequence[Argument] | None = None,
    ) -> str:
        """Declares these types and those of `arguments`, and makes a typedef of each alias."""
        aliases = {name: self.parse_type(name) for name in sorted(self.type_aliases)}
        dtypes = [*map(self.parse_type, decl_type_names), *aliases.values()]
        dtypes += [each.dtype for each in arguments or () if isinstance(each, DtypedArgument)]
        typedefs = (f"typedef {dtype_to_ctype(dtype)} {name};\n" for name, dtype in aliases.items())
        return declare_types(dtypes) + "".join(typedefs)

    def preamble(
        self,
        context: cl.Context,
        decl_type_names: Sequence[Any],
        arguments: Sequence[Argument],
        *texts: str,
    ) -> str:
        """Returns the declarations of the types, and then each text, rendered."""
        types = self.get_type_decl_preamble(context.devices[0], decl_type_names, arguments)
        return "\n".join([types, *(f"{self(text)}" for text in texts)])


class KernelTemplateBase:
    """The base of templates, which define `build_inner(context, ...)`.

    `template_processor` is "printf", "mako" or None. A text overrides it by starting with a
    marker such as `//CL:mako//`.
    """

    def __init__(self, template_processor: str | None = None) -> None:
        self.template_processor = template_processor
        self._built: dict[Any, Any] = {}

    def get_preamble(self) -> str:
        return ""

    def get_text_template(self, txt: str) -> _TextTemplate:
        return _TextTemplate(txt, self.template_processor)

    def get_renderer(
        self,
        type_aliases: Pairs,
        var_values: Pairs,
        context: cl.Context | None = None,
        options: Sequence[str] | None = None,
    ) -> _TemplateRenderer:
        return _TemplateRenderer(self, type_aliases, var_values, context, options)

    def build_inner(self, context: cl.Context, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define build_inner()")

    def build(self, context: cl.Context, *args: Any, **kwargs: Any) -> Any:
        """Returns the result of `build_inner()`, which is made once for each set of arguments."""
        key = (context, _frozen(args), _frozen(sorted(kwargs.items())))
        if key not in self._built:
            self._built[key] = self.build_inner(context, *args, **kwargs)
        return self._built[key]


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return _frozen(list(value.items()))
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
