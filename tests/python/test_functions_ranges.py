"""NumPy's functions that space numbers evenly, and that print."""

from function_checks import cases_of, check_case


@cases_of("ranges", "printing")
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)
