"""The name `Array` for the modules that the class itself imports.

At run time it is the compiled base class, which serves for isinstance(). The stub beside this file
shows type checkers the whole class. So the functions can be below the methods that call them.
"""

from anycl._core import Array

__all__ = ["Array"]
