"""Random distributions."""

from functions.case import Case

CASES: list[Case] = []
