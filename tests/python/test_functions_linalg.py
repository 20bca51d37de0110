"""The cases of cases/linalg.py, and the names and errors of anycl.numpy.linalg."""

import inspect
import traceback

import numpy as np
import pytest
from cases.linalg import CASES
from comparing import as_in_numpy, large_unless_simulated
from function_checks import cases_of, check_case

import anycl.array as cla
from anycl.numpy import linalg

needs_numpy_2 = pytest.mark.skipif(np.__version__ < "2", reason="NumPy 1.26 has fewer names")


@needs_numpy_2
@cases_of(*CASES, quick_step=3)
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)


@needs_numpy_2
def test_the_names_and_signatures_are_numpys():
    def parameters(function):
        return [
            (each.name, each.kind, each.default)
            for each in inspect.signature(function).parameters.values()
        ]

    assert set(linalg.__all__) == {*np.linalg.__all__, "solve_triangular"}
    assert linalg.LinAlgError is np.linalg.LinAlgError
    for name in set(np.linalg.__all__) - {"LinAlgError"}:
        assert parameters(getattr(linalg, name)) == parameters(getattr(np.linalg, name)), name


OF_SQUARES = "inv det slogdet cholesky eig eigh eigvals eigvalsh".split()


@pytest.mark.parametrize(
    ("name", "shapes", "others"),
    [
        *((name, [shape], ()) for name in OF_SQUARES for shape in [(3,), (2, 3)]),
        *((name, [(3,)], ()) for name in ("qr", "svd", "pinv", "cond")),
        ("solve", [(2, 3), (2,)], ()),
        ("lstsq", [(2, 3), (3,)], (None,)),
        ("lstsq", [(2, 2, 2), (2,)], (None,)),
        ("cond", [(0, 0)], ()),
        ("cond", [(2, 3)], (1,)),
        ("matrix_power", [(2, 3)], (2,)),
    ],
    ids=str,
)
def test_a_wrong_shape_is_a_linalg_error(queue, name, shapes, others):
    for function, make in (np.linalg, np.empty), (linalg, lambda *of: cla.empty(queue, *of)):
        with pytest.raises(np.linalg.LinAlgError):
            getattr(function, name)(*(make(shape, "f4") for shape in shapes), *others)


def test_a_fit_without_full_rank_warns(queue):
    x = cla.to_device(queue, np.float32([1, 1, 2, 2]))
    with as_in_numpy(queue.device), pytest.warns(Warning, match="poorly conditioned") as caught:
        np.polyfit(x, x, 3)
    assert "RankWarning" in [each.category.__name__ for each in caught]


def test_a_large_stack_is_read_in_place_and_stays_writable(queue):
    """A CPU device maps it for NumPy, whose exception must then keep no view of it."""
    host = np.tile(np.float32([[2, 1], [0, 4]]), (large_unless_simulated(20_000, 3), 1, 1))
    stack = cla.to_device(queue, host)
    np.testing.assert_array_equal(linalg.inv(stack[1:]).get(), np.linalg.inv(host[1:]))
    stack.set(host * 0)
    with pytest.raises(np.linalg.LinAlgError, match="Singular matrix") as caught:
        linalg.solve(stack, stack)
    frames = [frame for frame, _ in traceback.walk_tb(caught.tb)]
    assert all(frame.f_globals["__name__"].startswith("anycl") for frame in frames[1:])
    stack.set(host * 2)
    np.testing.assert_array_equal(linalg.inv(stack).get(), np.linalg.inv(host * 2))
