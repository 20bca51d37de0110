"""The helpers for dtypes and strides that PyOpenCL shares with PyCUDA."""
