"""Runs outside test suites on anycl and on PyOpenCL, for scripts/compat."""
