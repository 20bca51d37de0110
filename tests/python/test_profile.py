"""`anycl.profile()` gives the report of `anycl trace` for one block."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla

SOURCE = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }"


def counts_in(profile):
    return {kernel["name"]: kernel["count"] for kernel in profile.to_dict()["kernels"]}


def has_times(event):
    """Most drivers refuse without profiling."""
    event.wait()
    try:
        event.get_profiling_info(cl.profiling_info.END)
    except cl.Error:
        return False
    return True


@pytest.fixture
def twice(context):
    return cl.Kernel(cl.Program(context, SOURCE).build(), "twice")


def test_a_block_gets_its_own_work_with_the_names_of_what_was_fused(context, tmp_path):
    queue = cl.CommandQueue(context)
    x = cla.to_device(queue, np.arange(8, dtype=np.float32))
    before = x - 1
    with cl.profile() as profile:
        result = np.sin(2 * x + before)
    assert counts_in(profile) == {"anycl_multiply_add_sin": 1}
    np.testing.assert_allclose(result.get(), np.sin(3 * np.arange(8) - 1), atol=1e-5)
    assert counts_in(profile) == {"anycl_multiply_add_sin": 1}
    assert profile.to_dict()["kernels"][0]["seconds"] > 0
    assert "anycl_multiply_add_sin" in str(profile) and "the host's times" in str(profile)

    profile.save(tmp_path / "timeline.json")
    events = json.loads((tmp_path / "timeline.json").read_text())["traceEvents"]
    assert [e["name"] for e in events if e.get("cat") == "kernel"] == ["anycl_multiply_add_sin"]
    titles = ElementTree.fromstring(profile.to_svg()).findall(".//{*}title")
    assert any(title.text.startswith("anycl_multiply_add_sin") for title in titles)
    assert profile.to_svg() in profile._repr_html_()


def test_a_queue_from_inside_has_profiling_that_the_program_never_sees(context, twice):
    with cl.profile() as profile:
        queue = cl.CommandQueue(context)
        x = cla.to_device(queue, np.ones(16, np.int32))
        event = twice(queue, (16,), None, x.data)
        event.wait()
    assert "without profiling" not in str(profile)
    assert counts_in(profile) == {"twice": 1}
    assert profile.to_dict()["peak_device_bytes"] == 64
    assert queue.properties == 0
    plain = twice(cl.CommandQueue(context), (16,), None, x.data)
    assert has_times(event) == has_times(plain)


def test_blocks_nest_and_survive_an_exception(queue, twice):
    x = cla.to_device(queue, np.ones(16, np.int32))
    with cl.profile() as outer:
        twice(queue, (16,), None, x.data)
        with pytest.raises(KeyError), cl.profile() as inner:
            twice(queue, (16,), None, x.data)
            raise KeyError
        twice(queue, (16,), None, x.data)
    assert (counts_in(outer), counts_in(inner)) == ({"twice": 3}, {"twice": 1})
    assert "the host's times" in str(inner) or queue.properties


def test_a_profile_records_one_block_and_reports_after_it():
    with cl.profile() as profile, pytest.raises(RuntimeError, match="has ended"):
        profile.to_dict()
    assert profile.to_dict()["kernels"] == []
    ElementTree.fromstring(profile.to_svg())
    with pytest.raises(RuntimeError, match="one block"), profile:
        pass
