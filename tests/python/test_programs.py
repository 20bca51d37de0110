"""Building programs, and keeping them between runs."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from helpers import READ_WRITE, download

import anycl as cl
from anycl import characterize

SOURCE = "kernel void answer(global int *out) { *out = VALUE; }"


def answer(program, queue):
    out = cl.Buffer(queue.context, READ_WRITE, 4)
    program.answer(queue, 1, None, out)
    return download(queue, out, np.int32)[0]


@pytest.fixture(params=[False, True], ids=["driver's cache", "own cache"])
def either_cache(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(characterize, "has_src_build_cache", lambda device: False)


@pytest.mark.usefixtures("either_cache")
def test_a_build_error_shows_the_line(context):
    program = cl.Program(context, "kernel void k() {\n  int x = missing;\n}")
    with pytest.raises(cl.RuntimeError, match=r"(?s)missing.*int x = missing;") as caught:
        program.build()
    assert caught.value.code == cl.status_code.BUILD_PROGRAM_FAILURE
    assert "missing" in program.get_build_info(context.devices[0], cl.program_build_info.LOG)


@pytest.mark.usefixtures("either_cache")
def test_building_again_takes_the_new_options(context, queue):
    program = cl.Program(context, SOURCE)
    assert answer(program.build("-DVALUE=1"), queue) == 1
    assert answer(program.build(["-D", b"VALUE=2"]), queue) == 2
    assert program.source == SOURCE


def test_options_come_from_the_environment_and_the_package(context, queue, tmp_path, monkeypatch):
    option, folder = cl._DEFAULT_INCLUDE_OPTIONS
    assert option == "-I" and Path(cl.__file__).with_name("cl").samefile(folder)
    (tmp_path / "value.h").write_text("#define VALUE (BASE + 1)")
    monkeypatch.setattr(cl, "_DEFAULT_INCLUDE_OPTIONS", ["-I", "two words", "-I", str(tmp_path)])
    monkeypatch.setenv("PYOPENCL_BUILD_OPTIONS", "-DBASE=40")
    assert answer(cl.Program(context, f"#include <value.h>\n{SOURCE}").build(), queue) == 41


def test_a_missing_kernel_is_an_attribute_error(context):
    program = cl.Program(context, SOURCE)
    with pytest.raises(AttributeError, match=r"before build\(\)"):
        _ = program.answer
    with pytest.raises(AttributeError, match="no kernel 'question'; it has answer"):
        _ = program.build("-DVALUE=1").question
    assert "with answer" in repr(program)


def test_attributes_come_before_kernels_also_in_a_subclass(context):
    class Lenient(cl.Program):
        def __getattr__(self, name):
            return super().__getattr__(name.lower())

    assert Lenient(context, SOURCE).build("-DVALUE=1").ANSWER.function_name == "answer"
    program = cl.Program(context, SOURCE).build("-DVALUE=1")
    program.answer = [program.answer.function_name]
    assert program.answer == ["answer"]


def test_from_binaries(context, queue):
    binaries = cl.Program(context, SOURCE).build("-DVALUE=1").binaries
    assert answer(cl.Program(context, context.devices, binaries).build(), queue) == 1


def test_compile_and_link(context, queue):
    header = cl.Program(context, "int value(void);\n#define VALUE value()")
    main = cl.Program(context, f'#include "value.h"\n{SOURCE}').compile(
        headers=[("value.h", header)]
    )
    library = cl.Program(context, "int value(void) { return 5; }").compile()
    assert answer(cl.link_program(context, [main, library]), queue) == 5


def test_the_compilers_remarks_are_a_warning(context, monkeypatch, tmp_path):
    # The path makes the source new, since a driver's cache may forget the log.
    source = f"// {tmp_path}\n#warning careful\nkernel void k{abs(hash(tmp_path))}() {{}}"
    monkeypatch.setenv("PYOPENCL_COMPILER_OUTPUT", "1")
    with warnings.catch_warnings(record=True, action="always") as seen:
        program = cl.Program(context, source).build()
    # No driver has to log a warning, and rusticl 22 does not.
    is_logged = "careful" in program.get_build_info(context.devices[0], cl.program_build_info.LOG)
    assert is_logged or context.devices[0].platform.name == "rusticl"
    remarks = [each.category for each in seen if "careful" in str(each.message)]
    assert remarks == [cl.CompilerWarning] * is_logged


def test_the_cache_serves_a_later_run_and_can_be_turned_off(machine):
    (machine.vendors / "oclgrind.icd").write_text("/usr/lib/oclgrind/liboclgrind-rt-icd.so\n")
    code = f"import anycl as cl; cl.Program(cl.Context(), {SOURCE!r}).build('-DVALUE=1').answer"

    def log(**variables):
        result = machine.python("-c", code, ANYCL_LOG="1", **variables)
        assert result.returncode == 0, result.stderr
        return result.stderr

    assert "building the program" in log()
    assert "using the cached program" in log()
    assert "the program" not in log(PYOPENCL_NO_CACHE="1")


def test_the_packages_headers_are_found_from_a_folder_with_a_space(pocl_machine):
    site = pocl_machine.folder / "a place"
    site.symlink_to(Path(cl.__file__).parents[1])
    code = """
        source = "#include <pyopencl-complex.h>\\nkernel void k(global cfloat_t *x) {}"
        print(cl.__file__, cl.Program(cl.create_some_context(), source).build().kernel_names)
    """
    assert pocl_machine.run(code, PYTHONPATH=str(site)) == f"{site}/anycl/__init__.py k"
