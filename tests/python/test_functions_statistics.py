"""NumPy's statistics, set operations and numerical calculus."""

from function_checks import cases_of, check_case


@cases_of("quantiles", "covariances", "histograms", "sets", "calculus", quick_step=8)
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)
