"""einsum and the other products."""
