"""Convolution and polynomials."""
