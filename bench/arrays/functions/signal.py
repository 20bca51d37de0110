"""Convolution and polynomials."""

from functions.case import Case

CASES: list[Case] = []
