"""IPython's magics for kernels: `%load_ext anycl.ipython_ext`, then `%%cl_kernel`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class

import anycl as cl


@magics_class
class PyOpenCLMagics(Magics):
    """Builds kernels for the notebook's `cl_ctx` or `ctx`. `-o OPTIONS` goes to the compiler."""

    shell: Any

    def _parse(self, line: str) -> dict[str, str]:
        words = shlex.split(line)
        if len(words) % 2 or not set(words[::2]) <= {"-o", "-f"}:
            raise UsageError(f'expected -o "BUILD OPTIONS" or -f FILE, but got {line!r}')
        return dict(zip(words[::2], words[1::2], strict=True))

    def _read(self, options: dict[str, str]) -> str:
        if "-f" not in options:
            raise UsageError("name the file with -f")
        return Path(options["-f"]).read_text(encoding="utf-8")

    def _define_kernels(self, source: str, options: dict[str, str]) -> None:
        names = self.shell.user_ns
        for context in (names.get("cl_ctx"), names.get("ctx")):
            if isinstance(context, cl.Context):
                program = cl.Program(context, source).build(options.get("-o"))
                names.update({kernel.function_name: kernel for kernel in program.all_kernels()})
                return
        raise UsageError("there is no Context named cl_ctx or ctx")

    @cell_magic
    def cl_kernel(self, line: str, cell: str) -> None:
        """Makes a variable of each kernel in the cell."""
        self._define_kernels(cell, self._parse(line))

    @line_magic
    def cl_kernel_from_file(self, line: str) -> None:
        """Makes a variable of each kernel in the file `-f FILE`."""
        options = self._parse(line)
        self._define_kernels(self._read(options), options)

    @line_magic
    def cl_load_edit_kernel(self, line: str) -> None:
        """Loads the file `-f FILE` into the next cell, under `%%cl_kernel`."""
        options = self._parse(line)
        header = ["%%cl_kernel", *(["-o", shlex.quote(options["-o"])] if "-o" in options else [])]
        self.shell.set_next_input(f"{' '.join(header)}\n\n{self._read(options)}")


def load_ipython_extension(ip: Any) -> None:
    ip.register_magics(PyOpenCLMagics)
