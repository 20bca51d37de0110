"""Fourier transforms."""

from functions.case import Case

CASES: list[Case] = []
