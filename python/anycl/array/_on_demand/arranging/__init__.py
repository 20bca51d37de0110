"""Functions that build, cut and index arrays."""
