"""The object that `Array.flags` returns."""

from __future__ import annotations

from anycl import _core


class Flags:
    """Says whether an array is contiguous in C order, in Fortran order, or in either (`forc`)."""

    writeable = aligned = True

    def __init__(self, array: _core.Array) -> None:
        self.contiguous = self.c_contiguous = array._is_contiguous("C")
        self.f_contiguous = array._is_contiguous("F")
        self.forc = self.c_contiguous or self.f_contiguous

    def __getitem__(self, name: str) -> bool:
        return bool(
            getattr(self, {"C": "c_contiguous", "F": "f_contiguous"}.get(name, name.lower()))
        )

    def __repr__(self) -> str:
        return f"  C_CONTIGUOUS : {self.c_contiguous}\n  F_CONTIGUOUS : {self.f_contiguous}"
