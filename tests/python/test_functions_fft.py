"""Fourier transforms. On a CPU the variant "gpu" runs VkFFT, and "cpu" runs NumPy's library."""

import locale
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from comparing import IS_LONG, assert_same, large_unless_simulated, require
from function_checks import cases_of, check_case
from kernel_variants import queue_with_variant  # noqa: F401  (it is a fixture)

import anycl as cl
import anycl.array as cla
import anycl.numpy as anp
import anycl.tools
from anycl.numpy import fft

#: Radix kernels, Rader's and Bluestein's algorithms, and lengths that take several passes.
LONG_LENGTHS = [2, 13, 17, 107, 1000, *large_unless_simulated([1009, 4099, 20000, 19683], [])]


@pytest.fixture(params=["cpu", "gpu"])
def each_queue(request, queue_with_variant):  # noqa: F811
    return queue_with_variant(request.param)


@pytest.fixture
def vkfft_queue(queue_with_variant):  # noqa: F811
    return queue_with_variant("gpu")


def noise(shape, dtype):
    real, imag = np.random.default_rng(5).standard_normal((2, *shape))
    return (real + 1j * imag if np.dtype(dtype).kind == "c" else real).astype(dtype)


def assert_close(got, exact):
    error = np.linalg.norm(got.get() - exact) / np.linalg.norm(exact)
    assert got.shape == exact.shape
    assert error < 16 * np.finfo(got.dtype).eps


def check_transform(queue, name, host, **options):
    """The inputs of irfft() are noise too, so they have the imaginary parts that it must ignore."""
    require(queue.device, host.dtype)
    array = cla.to_device(queue, host)
    exact = getattr(np.fft, name)(host.astype(np.result_type(host, "f8")), **options)
    assert_close(getattr(fft, name)(array, **options), exact)
    assert np.array_equal(array.get(), host)


@cases_of("fft", quick_step=3)
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)


@pytest.mark.short
def test_rows(each_queue):
    check_transform(each_queue, "fft", noise((3, 16), "c8"))


def test_real_transforms_along_two_axes(each_queue):
    check_transform(each_queue, "rfft2", noise((5, 6), "f4"))
    check_transform(each_queue, "irfft2", noise((5, 4), "c8"))


def test_a_long_inverse_real_transform_leaves_its_input_alone(each_queue):
    check_transform(each_queue, "irfft", noise((2, 8193), "c8"))


@pytest.mark.skipif(not IS_LONG, reason="each plan takes seconds on PoCL")
@pytest.mark.parametrize("length", LONG_LENGTHS)
@pytest.mark.parametrize("precision", ["f4", "f8"])
def test_lengths(vkfft_queue, length, precision):
    spectrum_type = np.result_type(precision, 1j)
    check_transform(vkfft_queue, "ifft", noise((2, length, 3), spectrum_type), axis=1)
    check_transform(vkfft_queue, "rfft", noise((3, length), precision))
    check_transform(vkfft_queue, "irfft", noise((3, length // 2 + 1), spectrum_type), n=length)


def test_a_nan_stays_in_its_row(each_queue):
    host = noise((5, 6), "f4")
    host[2, 1] = np.nan
    spectrum = fft.rfft(cla.to_device(each_queue, host)).get()
    assert np.isnan(spectrum).any(axis=1).tolist() == [False, False, True, False, False]


def test_a_view_with_an_offset_and_deferred_work_around_it(each_queue):
    host = noise((4, 16), "c8")
    array = cla.to_device(each_queue, host) * 2
    spectrum = fft.fft(array[1:])
    array[...] = 0
    assert_close(spectrum, np.fft.fft(2 * host[1:].astype("c16")))


def test_the_result_keeps_the_order_of_its_input(queue):
    host = noise((5, 4), "c8")
    assert fft.fft2(cla.to_device(queue, host)).flags.c_contiguous
    assert fft.fft2(cla.to_device(queue, host).T).flags.f_contiguous


@pytest.mark.parametrize("name", ["hfft", "ifft2", "irfft2"])
def test_out_is_written_and_returned(queue, name):
    array = cla.to_device(queue, noise((5, 4), "c8"))
    expected = getattr(fft, name)(array)
    out = cla.zeros_like(expected)
    assert getattr(fft, name)(array, out=out) is out
    assert np.array_equal(out.get(), expected.get())


def test_deprecated_lengths_warn_and_work(queue):
    host = noise((5, 4), "c8")
    with pytest.warns(DeprecationWarning, match="without `axes`"):
        assert_close(fft.fftn(cla.to_device(queue, host), [3]), np.fft.fft(host, 3))
    with pytest.warns(DeprecationWarning, match="None in `s`"):
        assert_close(fft.irfft2(cla.to_device(queue, host), [None, None]), np.fft.irfft2(host))


def test_threads_share_a_plan_on_an_out_of_order_queue(each_queue, needs_threads):
    out_of_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    properties = each_queue.device.queue_properties & out_of_order
    queue = cl.CommandQueue(each_queue.context, properties=properties)
    host = noise((5, 6), "f4")

    def there_and_back(factor):
        values = cla.to_device(queue, host) * factor
        for _ in range(5):
            values = fft.irfft2(fft.rfft2(values))
        return values

    with ThreadPoolExecutor(4) as pool:
        for factor, values in enumerate(pool.map(there_and_back, range(1, 9)), 1):
            assert_close(values, host * factor)


def test_shared_virtual_memory(each_queue, needs_svm):
    host = noise((3, 16), "c8")
    allocator = cl.tools.SVMAllocator(each_queue.context, queue=each_queue)
    spectrum = fft.fft(cla.to_device(each_queue, host, allocator=allocator))
    assert_close(spectrum, np.fft.fft(host))
    assert not isinstance(spectrum.base_data, cl.Buffer)


def test_planning_in_a_locale_with_a_decimal_comma(vkfft_queue, tmp_path, monkeypatch):
    (tmp_path / "source").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    )
    subprocess.run(
        ["localedef", "-c", "-i", "source", "./comma"], cwd=tmp_path, capture_output=True
    )
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    try:
        locale.setlocale(locale.LC_NUMERIC, "comma")
    except locale.Error:
        pytest.skip("localedef could not make a locale")
    try:
        check_transform(vkfft_queue, "fft", noise((3, 15), "c8"))
        assert locale.localeconv()["decimal_point"] == ","
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies(queue, name):
    ours, numpys = getattr(fft, name), getattr(np.fft, name)
    for n, d in (1, 1.0), (8, 0.1), (9, 2):
        assert_same(ours(n, d, device=queue), numpys(n, d))
    assert_same(ours(6, anp.asarray(0.25, device=queue)), numpys(6, 0.25))
    assert_same(ours(6, d=0.3, dtype="f4", device=queue), numpys(6, 0.3).astype("f4"))
    assert isinstance(ours(4, device=queue), anp.ndarray)
    for arguments, error in (
        ((4.0,), ValueError),
        ((0,), ZeroDivisionError),
        ((4, 0), ZeroDivisionError),
    ):
        with pytest.raises(error):
            ours(*arguments, device=queue)


def test_the_module_has_all_of_numpys_names():
    assert set(fft.__all__) == {name for name in dir(np.fft) if "fft" in name and name[0] != "_"}


@pytest.mark.parametrize("shape", [(1025, 1024, 1), (1, 1024, 1025)])
def test_a_cpu_shares_the_lines_of_a_large_array_among_threads(queue_with_variant, shape):  # noqa: F811
    queue = queue_with_variant("cpu")
    host = np.random.default_rng(3).random(shape, np.float32)
    got = np.fft.rfft(cla.to_device(queue, host), axis=1).get()
    np.testing.assert_allclose(got, np.fft.rfft(host, axis=1), rtol=1e-5, atol=1e-4)
