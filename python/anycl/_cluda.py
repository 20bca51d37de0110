"""The macros with which one kernel's text serves OpenCL and CUDA. Dependants import them."""

from __future__ import annotations

_QUERIES = {
    "LID": "get_local_id",
    "GID": "get_group_id",
    "LDIM": "get_local_size",
    "GDIM": "get_num_groups",
}

#: Each macro's head, and what it stands for in OpenCL C.
MACROS = {
    "KERNEL": "__kernel",
    "WITHIN_KERNEL": "",
    "GLOBAL_MEM": "__global",
    "LOCAL_MEM": "__local",
    "LOCAL_MEM_ARG": "__local",
    "REQD_WG_SIZE(x, y, z)": "__attribute__((reqd_work_group_size(x, y, z)))",
    "local_barrier()": "barrier(CLK_LOCAL_MEM_FENCE);",
    **{
        f"{name}_{axis}": f"((ptrdiff_t) {query}({axis}))"
        for name, query in _QUERIES.items()
        for axis in range(3)
    },
}

DEFINITIONS = "".join(f"#define {head} {body}\n" for head, body in MACROS.items())

#: A Mako template of `double_support`.
CLUDA_PREAMBLE = f"""
{DEFINITIONS}
% if double_support:
#if defined(cl_khr_fp64) && __OPENCL_VERSION__ < 200
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
% endif
"""
