"""For code that generates calls of kernels, such as loopy's."""

#: The `struct` codes that `Kernel._set_arg_buf_pack_multi()` takes.
BUF_PACK_TYPECHARS = list("cbBhHiIlLfd")
