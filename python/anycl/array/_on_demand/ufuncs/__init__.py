"""Ufuncs' methods and the special functions."""
