"""einsum and the other products."""

from functions.case import Case

CASES: list[Case] = []
