"""Constants, queries, handles and errors."""

import pickle
import runpy
from pathlib import Path

import pytest
from helpers import READ_WRITE

import anycl as cl

ROOT = Path(__file__).parents[2]


def test_stubs_agree_with_the_tables():
    for name, text in runpy.run_path(str(ROOT / "scripts/write_stubs.py"))["stubs"]().items():
        assert (ROOT / "python/anycl" / name).read_text() == text, "run scripts/write_stubs.py"


def test_constants_have_their_names():
    assert cl.device_info.to_string(0x102B) == "NAME"
    assert cl.device_type.to_string(6) == "CPU | GPU"
    assert cl.status_code.to_string(-1001) == "PLATFORM_NOT_FOUND_KHR"
    assert cl.filter_mode.to_string(1, "<%d>") == "<1>"
    with pytest.raises(ValueError, match="filter_mode has no name for 1"):
        cl.filter_mode.to_string(1)


def test_answers_are_objects(context, queue):
    (device,) = context.devices
    assert (queue.context, queue.device) == (context, device)
    assert device in device.platform.get_devices()
    assert context.properties == [(cl.context_properties.PLATFORM, device.platform)]
    assert device.parent_device is None
    assert len(device.max_work_item_sizes) == device.max_work_item_dimensions
    if "cl_khr_extended_versioning" in device.extensions or "OpenCL 3" in device.version:
        assert device.extensions_with_version[0].name in device.extensions
    assert device.name.strip() in repr(queue)


def test_an_unknown_query_is_refused(context):
    with pytest.raises(cl.LogicError, match="no query 0x102"):
        context.get_info(cl.device_info.NAME)


def test_handles_compare_and_count_references(context):
    buffer = cl.Buffer(context, READ_WRITE, 4)
    other = cl.Buffer.from_int_ptr(buffer.int_ptr)
    assert (other, hash(other), buffer.reference_count) == (buffer, hash(buffer), 2)
    assert buffer != context
    others = {other}
    other.release()
    assert other in others
    assert buffer.reference_count == 1


def test_contexts_by_type(context):
    device = context.devices[0]
    on_platform = [(cl.context_properties.PLATFORM, device.platform)]
    assert device in cl.Context(dev_type=device.type, properties=on_platform).devices
    with pytest.raises(cl.RuntimeError, match="no device of type CUSTOM"):
        cl.Context(dev_type=cl.device_type.CUSTOM, properties=on_platform)
    with pytest.raises(cl.LogicError, match="not both"):
        cl.Context([device], dev_type=device.type)


def test_sub_devices(context):
    device = context.devices[0]
    if device.partition_max_sub_devices < 2:
        pytest.skip("the device cannot be split")
    part = device.create_sub_devices([cl.device_partition_property.EQUALLY, 1])[0]
    assert (part.max_compute_units, part.parent_device) == (1, device)


def test_queue_properties_as_a_list_and_use_after_exit(context):
    profiling = cl.command_queue_properties.PROFILING_ENABLE
    with cl.CommandQueue(context, properties=[cl.queue_properties.PROPERTIES, profiling]) as queue:
        assert queue.properties == profiling
    with pytest.warns(cl.CommandQueueUsedAfterExit) as caught:
        queue.flush()
    assert caught[0].filename == __file__


def test_classes_can_be_subclassed_and_patched(context, monkeypatch):
    class Doubled(cl.Buffer):
        def __init__(self, size):
            super().__init__(context, READ_WRITE, 2 * size)

    monkeypatch.setattr(cl.Buffer, "words", lambda self: self.size // 4, raising=False)
    buffer = Doubled(8)
    buffer.label = "mine"
    assert (buffer.words(), buffer.label) == (4, "mine")


def test_an_object_whose_constructor_failed_can_be_shown():
    for kind in (cl.Program, cl.SVMAllocation):
        unfinished = kind.__new__(kind)
        assert kind.__name__ in repr(unfinished)
        assert not hasattr(unfinished, "name")


def test_errors_pickle_and_handles_do_not(context):
    with pytest.raises(cl.LogicError, match="a buffer cannot be empty") as caught:
        cl.Buffer(context, READ_WRITE, 0)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy)) == (cl.LogicError, str(caught.value))
    assert (copy.code, copy.routine) == (cl.status_code.INVALID_BUFFER_SIZE, "clCreateBuffer")
    with pytest.raises(TypeError, match="cannot pickle or copy a Context"):
        pickle.dumps(context)


def test_a_wrong_type_is_named(context):
    with pytest.raises(TypeError, match="expected a CommandQueue, but got Context"):
        cl.enqueue_marker(context)


def test_gl_says_what_is_missing(context):
    assert cl.have_gl()
    with pytest.raises(cl.LogicError, match=r"lacks cl_khr_gl_sharing|made without get_gl_sharing"):
        cl.GLBuffer(context, READ_WRITE, 1)
    with pytest.raises(cl.LogicError, match="no current OpenGL context"):
        cl.get_gl_sharing_context_properties()


def test_errors_and_records_that_release_0_1_pickled_still_load():
    saved = (ROOT / "tests/python/fixtures/records-0.1.pickle").read_bytes()
    absent, host, large, report, address, family = pickle.loads(saved)
    assert type(absent) is cl.LogicError and absent.code == -1001
    assert absent.findings == report.findings and report.findings[0].id == "no-drivers"
    assert isinstance(host, cl.MemoryError) and isinstance(host, cl.RuntimeError)
    assert isinstance(large, cl.MemoryError) and isinstance(large, cl.LogicError)
    assert report.devices[0].works and address.bus == 1 and family.name == "compute"


def test_functions_that_release_0_1_pickled_still_load():
    saved = pickle.loads((ROOT / "tests/python/fixtures/functions-0.1.pickle").read_bytes())
    assert len(saved) == 14
    for name, function in saved.items():
        assert function is eval(name, {"cl": cl, "cla": cl.array}), name


def test_a_hook_that_is_unset_or_wrong_is_named(pocl_machine):
    code = """
        queue = cl.CommandQueue(cl.create_some_context(interactive=False))
        try:
            cl._core.zeros(queue, 3, np.float32, "C")
        except RuntimeError as error:
            print(error)
    """
    assert "'array_class' of anycl._core is not set" in pocl_machine.run(code)
    with pytest.raises(TypeError, match="no hook 'novel'"):
        cl._core.set_hooks(novel=print)
    with pytest.raises(TypeError, match="a class or a function, but got None"):
        cl._core.set_hooks(make_error=None)
