"""Matrix factorisations, and what follows from them."""

from functions.case import Case

CASES: list[Case] = []
