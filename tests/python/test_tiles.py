"""Elements of every size in the layouts that elementwise kernels take tile by tile."""

import numpy as np
import pytest
from comparing import large_unless_simulated

import anycl.array as cla

pytest_plugins = ["kernel_variants"]


@pytest.mark.parametrize(
    "dtype", ["u1", "u2", "u8", [("a", "u4"), ("b", "u4"), ("c", "u4")]], ids=str
)
def test_a_transposed_copy_keeps_every_bit(queues_of_each_variant, dtype):
    size = 91 * 275 * np.dtype(dtype).itemsize
    host = np.random.default_rng(3).integers(0, 256, size, "u1").view(dtype).reshape(91, 275)
    for queue in queues_of_each_variant:
        assert cla.to_device(queue, host).T.copy(order="C").get().tobytes() == host.T.tobytes()


def test_channels_of_another_type_are_updated_in_place(queues_of_each_variant):
    rng = np.random.default_rng(4)
    host = rng.integers(0, 100, (61, 70, 3)).astype("f4")
    gains = np.array([2, 3, 5], "u1")
    for queue in queues_of_each_variant:
        image = cla.to_device(queue, host)
        image *= cla.to_device(queue, gains)
        np.testing.assert_array_equal(image.get(), host * gains)


@pytest.mark.parametrize("step", [3, 5])
def test_a_costly_body_reads_and_writes_single_channels(queue, step):
    host = np.random.default_rng(5).random((large_unless_simulated(1 << 20, 99) + 1, step), "f4")
    image = cla.to_device(queue, host)
    for each in (image, host):
        each[:, 1] = np.exp(each[:, 0]) * each[:, -1]
    np.testing.assert_allclose(image.get(), host, rtol=1e-6)


def test_a_transposed_copy_in_work_groups_of_one(pocl_machine):
    code = """
        import anycl.array as cla
        host = np.arange(130 * 97, dtype=np.float32).reshape(130, 97)
        copy = cla.to_device(cl.CommandQueue(cl.Context()), host).T.copy(order="C")
        print(np.array_equal(copy.get(), host.T))
    """
    variables = {"ANYCL_KERNEL_VARIANT": "gpu", "ANYCL_INTERPRETER": "0"}
    assert pocl_machine.run(code, POCL_MAX_WORK_GROUP_SIZE="1", **variables) == "True"
