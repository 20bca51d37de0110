"""Functions that build, cut and index arrays."""

from functions.case import Case

CASES: list[Case] = []
