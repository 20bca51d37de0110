"""The elementwise functions that are not ufuncs, and the windows."""

from anycl.array._on_demand.ufuncs.elementwise import fix, i0, real_if_close
from anycl.array._on_demand.ufuncs.windows import bartlett, blackman, hamming, hanning, kaiser

__all__ = ["bartlett", "blackman", "fix", "hamming", "hanning", "i0", "kaiser", "real_if_close"]
