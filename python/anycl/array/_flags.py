"""The objects that `Array.flags` and `ndarray.flags` return."""

from __future__ import annotations

from anycl import _core

_LETTERS = {"O": "OWNDATA", "W": "WRITEABLE", "A": "ALIGNED", "X": "WRITEBACKIFCOPY"}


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


class NumpyFlags(Flags):
    """Adds NumPy's other flags, of which `writeable` can be set."""

    writebackifcopy = False

    def __init__(self, array: _core.Array) -> None:
        super().__init__(array)
        self._array = array
        self.owndata = array._base is None
        self.fnc = self.f_contiguous and not self.c_contiguous

    @property
    def writeable(self) -> bool:
        return not self._array._is_read_only

    @writeable.setter
    def writeable(self, is_writable: bool) -> None:
        if is_writable and not self.owndata and self._array._base._is_read_only:
            raise ValueError("a view of a read-only array cannot be made writable")
        self._array._is_read_only = not is_writable

    def __getitem__(self, name: str) -> bool:
        return super().__getitem__(_LETTERS.get(name, name))

    def __setitem__(self, name: str, value: bool) -> None:
        if name not in ("W", "WRITEABLE"):
            raise KeyError(f"only the flag WRITEABLE can be set, and not {name!r}")
        self.writeable = value

    def __repr__(self) -> str:
        others = (f"  {name} : {self[name]}\n" for name in _LETTERS.values())
        return f"{super().__repr__()}\n{''.join(others)}"
