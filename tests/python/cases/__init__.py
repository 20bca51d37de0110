"""Cases for NumPy's functions and methods, one on each line. function_checks.py has their samples.

"np.{a,b}(x)" stands for two cases. After " -> " comes the error that NumPy and the device both
raise, perhaps only "if" the dtype is of some kinds. A final " ~" leaves the signs of zeros open,
where NumPy's depend on its build.
"""

from cases import (
    arranging,
    basics,
    contractions,
    fft,
    linalg,
    random,
    ranges,
    signal,
    statistics,
    ufuncs,
)

_SUBJECTS = (
    basics,
    arranging,
    contractions,
    fft,
    linalg,
    random,
    ranges,
    signal,
    statistics,
    ufuncs,
)

#: By topic. These run with `A` (4 by 6) and `a` (its 24 elements) in several dtypes.
OF_ANY_DTYPE = {topic: text for each in _SUBJECTS for topic, text in each.OF_ANY_DTYPE.items()}
CASES = {topic: text for each in _SUBJECTS for topic, text in each.CASES.items()}
assert len(CASES) == sum(len(each.CASES) for each in _SUBJECTS), "two subjects share a topic"
