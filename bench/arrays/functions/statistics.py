"""Statistics, set operations and numerical calculus."""

from functions.case import Case

CASES: list[Case] = []
