"""Einstein summation, and the products that `anycl.array` lacks."""

from anycl.array._on_demand.contractions.einstein import einsum, einsum_path
from anycl.array._on_demand.contractions.products import cross, kron, matvec, vecmat

__all__ = ["cross", "einsum", "einsum_path", "kron", "matvec", "vecmat"]
