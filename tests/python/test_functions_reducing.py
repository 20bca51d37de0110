"""NumPy's functions and methods that reduce, accumulate and multiply."""

from function_checks import cases_of, check_case


@cases_of("reductions", "products")
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)
