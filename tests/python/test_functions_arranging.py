"""NumPy's functions and methods that reshape, select and sort."""

from function_checks import cases_of, check_case


@cases_of("shapes", "selecting", "sorting")
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)


@cases_of("editing", "choosing", "building", "padding", "views")
def test_builds_and_cuts_as_numpy_does(queue, case, dtype):
    check_case(queue, case, dtype)
