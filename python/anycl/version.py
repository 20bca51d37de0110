"""The release of PyOpenCL whose interface anycl has. Its own version is `anycl.__version__`."""

VERSION = (2026, 1, 1)
VERSION_STATUS = ""
VERSION_TEXT = ".".join(map(str, VERSION)) + VERSION_STATUS
