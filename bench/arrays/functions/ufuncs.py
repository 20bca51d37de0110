"""Ufuncs' methods and the special functions."""

from functions.case import Case

CASES: list[Case] = []
