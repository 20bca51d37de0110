"""NumPy's functions and methods that make arrays and work on each element."""

from function_checks import cases_of, check_case


@cases_of("elements", "creation")
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)
