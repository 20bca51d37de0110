"""Functions that build, cut and index arrays."""

from anycl.array._on_demand.arranging.applying import (
    apply_along_axis,
    apply_over_axes,
    piecewise,
    vectorize,
)
from anycl.array._on_demand.arranging.bits import packbits, unpackbits
from anycl.array._on_demand.arranging.choosing import choose, select
from anycl.array._on_demand.arranging.editing import (
    delete,
    fill_diagonal,
    insert,
    place,
    putmask,
    trim_zeros,
)
from anycl.array._on_demand.arranging.flat import flatiter, ndenumerate
from anycl.array._on_demand.arranging.index_arrays import (
    diag_indices,
    diag_indices_from,
    indices,
    ix_,
    mask_indices,
    tril_indices,
    tril_indices_from,
    triu_indices,
    triu_indices_from,
)
from anycl.array._on_demand.arranging.index_expressions import c_, mgrid, ogrid, r_
from anycl.array._on_demand.arranging.inspecting import (
    array_equiv,
    common_type,
    isfortran,
    shares_memory,
)
from anycl.array._on_demand.arranging.joining import block, diagflat, dstack, resize, row_stack
from anycl.array._on_demand.arranging.views import (
    as_strided,
    atleast_3d,
    dsplit,
    hsplit,
    rollaxis,
    rot90,
    sliding_window_view,
    unstack,
    vsplit,
)

__all__ = [
    "apply_along_axis",
    "apply_over_axes",
    "array_equiv",
    "as_strided",
    "atleast_3d",
    "block",
    "c_",
    "choose",
    "common_type",
    "delete",
    "diag_indices",
    "diag_indices_from",
    "diagflat",
    "dsplit",
    "dstack",
    "fill_diagonal",
    "flatiter",
    "hsplit",
    "indices",
    "insert",
    "isfortran",
    "ix_",
    "mask_indices",
    "mgrid",
    "ndenumerate",
    "ogrid",
    "packbits",
    "piecewise",
    "place",
    "putmask",
    "r_",
    "resize",
    "rollaxis",
    "rot90",
    "row_stack",
    "select",
    "shares_memory",
    "sliding_window_view",
    "tril_indices",
    "tril_indices_from",
    "trim_zeros",
    "triu_indices",
    "triu_indices_from",
    "unpackbits",
    "unstack",
    "vectorize",
    "vsplit",
]
