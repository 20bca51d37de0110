"""Constants for code that generates kernel calls, such as loopy."""

#: The `struct` codes that `Kernel._set_arg_buf_pack_multi()` takes.
BUF_PACK_TYPECHARS = list("cbBhHiIlLfd")
