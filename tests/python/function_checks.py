"""Runs the cases of cases/, and compares all that they give and change."""

import re

import numpy as np
import pytest
from cases import CASES, OF_ANY_DTYPE
from comparing import (
    DTYPES,
    IS_LONG,
    Names,
    as_in_numpy,
    assert_on_device,
    assert_same,
    keeps_denormals,
    lines,
    require,
    samples,
    split_error,
)

import anycl.array as cla
import anycl.numpy as anp

FLOAT32 = np.dtype(np.float32)

#: These run on every driver, in float32.
_SHORT = {"np.argmax(A, axis=1)", "B.sum()"}


def _dtypes_for(topic):
    if IS_LONG:
        return DTYPES
    # It is in reductions that integers wrap, so only they are worth twice the builds.
    return [FLOAT32, np.dtype(np.int8)] if topic == "reductions" else [FLOAT32]


def expanded(text):
    """Each line, once for each choice in its braces."""
    for line in lines(text):
        before, choices, after = re.fullmatch(r"([^{]*)(?:{(.*)})?(.*)", line).groups()
        yield from (before + choice + after for choice in (choices or "").split(","))


def cases_of(*topics, quick_step=1):
    """For pytest: pairs of a case and the dtype of its `A`.

    Only the long suite runs them all. The quick one takes every `quick_step`th.
    """
    pairs = [(case, FLOAT32) for topic in topics for case in expanded(CASES[topic])]
    for topic in topics:
        cases = list(expanded(OF_ANY_DTYPE.get(topic, "")))
        pairs += [(case, dtype) for dtype in _dtypes_for(topic) for case in cases]
    marked = [
        pytest.param(case, dtype, marks=[pytest.mark.short] * (case in _SHORT and dtype == FLOAT32))
        for case, dtype in pairs[:: 1 if IS_LONG else quick_step]
    ]
    return pytest.mark.parametrize(("case", "dtype"), marked, ids=str)


def table_of(dtype, has_denormals=True):
    """Its rows' sums and products do not depend on the order of their terms."""
    if dtype.kind in "iu":
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        rows = [[3, 1, 2, 8, 4, 5], [most, 0, 1, most - 1, 0, 2], [7, 1, least, 0, 7, 9]]
        return np.array([*rows, [2, 6, 4, 3, least // 2, most]], dtype)
    if dtype.kind == "b":
        return np.array([[1, 0, 0, 1, 1, 0], [0] * 6, [1] * 6, [0, 0, 1, 0, 1, 1]], bool)
    tiny = np.finfo(dtype).smallest_normal / 4 if has_denormals else 2.0**-20
    inf, nan = np.inf if dtype.kind == "f" else 9, np.nan
    rows = [[3, -1.5, 0.25, 8, -2, 5], [-0.0, tiny, -tiny, 2, 0, -4], [inf, 1, -6, 0.5, 7, -inf]]
    table = np.array([*rows, [2, nan, 4, -3, nan, 1.5]], dtype)
    if dtype.kind == "c":
        table.imag = np.where(np.isnan(table), nan, [1, 0, 0, -2, 0, 0.5])
    return table


def hosts_for(dtype, device=None):
    def table(dtype):
        return table_of(dtype, device is None or keeps_denormals(device, dtype))

    return samples() | {
        "A": table(dtype),
        "a": table(dtype).ravel(),
        "X": table(FLOAT32),
        "x": table(FLOAT32).ravel(),
        "W": np.arange(24).reshape(4, 6) % 4 > 0,
        "B": np.uint8([2, 0, 255, 1, 0, 128]).view(bool),
        "P": np.array([(2, 0.5), (1, 7), (3, -1)], [("rank", "i4"), ("score", "f4")]),
        "k8": np.int8([-128, 127, 1, 0, -15, 25]),
        "k64": np.int64([-(2**63), 2**63 - 1, 1, 0, 2**53 + 1, -7]),
    }


class HostSubclass(np.ndarray):
    pass


class DeviceSubclass(cla.Array):
    pass


class NdarraySubclass(anp.ndarray):
    pass


def as_subclass(array):
    if isinstance(array, np.ndarray):
        return array.view(HostSubclass)
    if isinstance(array, anp.ndarray):
        return array.view(NdarraySubclass)
    return DeviceSubclass(array.queue, array.shape, array.dtype, data=array.base_data)


def _leaves(result):
    if isinstance(result, tuple | list):
        return [leaf for each in result for leaf in _leaves(each)]
    return [result]


class OurNamespace:
    """Has the names of anycl.numpy, and NumPy's for what a case needs on the host."""

    def __getattr__(self, name):
        return getattr(anp if hasattr(anp, name) else np, name)


def outcome(code, hosts, place=lambda host: host, namespace=np):
    """The result, the samples afterwards, and which of them the result's arrays are views of."""
    names = Names(hosts, place)

    def out(shape, dtype):
        return names.setdefault(f"out{len(names)}", place(np.full(shape, 77, dtype)))

    names.update(np=namespace, out=out, sub=as_subclass)
    names["is_sub"] = lambda array: isinstance(
        array, HostSubclass | DeviceSubclass | NdarraySubclass
    )
    result = names.run(code)
    arrays = [
        value for name, value in names.items() if name in hosts or name[:-1].startswith("out")
    ]
    views = [
        [bool(np.may_share_memory(leaf, array)) for array in arrays]
        for leaf in _leaves(result)
        if getattr(leaf, "ndim", 0)
    ]
    return result, arrays, views


def parsed(case, dtype):
    """The code, the error that it raises with this dtype or None, and whether zeros have signs."""
    code, error, kinds = re.fullmatch(r"(.*?)( -> \w+(?: if (\w+))?)?(?: ~)?", case).groups()
    if error and (kinds is None or dtype.kind in kinds):
        return *split_error(code + error.partition(" if ")[0]), True
    return code, None, not case.endswith(" ~")


def check_case(queue, case, dtype):
    require(queue.device, dtype)
    code, error, has_sign = parsed(case, dtype)
    name = re.match(r"np\.(\w+)|", code)[1]
    if name and not hasattr(np, name):
        pytest.skip(f"NumPy {np.__version__} has no {name}")

    def run(place, namespace=np):
        with as_in_numpy(queue.device), anp.default_device(queue):
            return outcome(code, hosts_for(dtype, queue.device), place, namespace)

    def on_host(namespace=np):
        return run(lambda host: host, namespace)

    def on_arrays():
        return run(lambda host: cla.to_device(queue, host))

    def on_ndarrays():
        with anp.host_copies("raise"):
            return run(lambda host: anp.asarray(cla.to_device(queue, host)), OurNamespace())

    if error:
        for attempt in on_host, on_arrays, on_ndarrays:
            with pytest.raises(error):
                attempt()
        return
    *expected, expected_views = on_host()
    for attempt in on_arrays, on_ndarrays:
        *got, views = attempt()
        assert_on_device(got, expected)
        assert_same(got, expected, has_sign=has_sign)
        assert views == expected_views
    assert_numpys_meaning(got[0], expected[0])
    assert_views_know_their_base(*got)
    if is_read_only_case(code, expected, hosts_for(dtype, queue.device)):
        assert_same(on_host(OurNamespace())[0], expected[0], has_sign=has_sign)


def assert_numpys_meaning(got, expected):
    """An array is an ndarray, and it is a scalar or read-only where NumPy's is."""
    for mine, numpys in zip(_leaves(got), _leaves(expected), strict=True):
        if isinstance(mine, cla.Array):
            assert isinstance(mine, anp.ndarray)
            assert isinstance(mine, anp.scalar) == (not isinstance(numpys, np.ndarray))
            # The flags of broadcast_arrays() warn that they will change.
            if isinstance(numpys, np.ndarray) and "WARN" not in repr(numpys.flags).upper():
                is_upload = isinstance(numpys.base, bytes)
                assert mine.flags.writeable == numpys.flags.writeable or is_upload


def assert_views_know_their_base(result, samples):
    """Only such a view is read-only whenever its source is."""
    for leaf in _leaves(result):
        if isinstance(leaf, anp.ndarray) and not any(leaf is each for each in samples):
            is_view = any(np.may_share_memory(leaf, each) for each in samples)
            assert leaf.base is not None or not is_view


def is_read_only_case(code, outcome, hosts):
    """Whether anycl.numpy can be given the samples on the host, as it then works on copies."""
    if re.search(r"\b(out|sub|strides|copy=False)\b|share", code):
        return False
    fresh = {each.tobytes() for each in hosts.values()}
    return all(each.tobytes() in fresh for each in outcome[1])
