"""Draws random expressions over a program's arrays, for fusion_programs.py.

NumPy evaluates each expression as it is drawn. That tells its shape and type, and whether every
correct device must give the same values.
"""

from dataclasses import dataclass

import numpy as np

COMPARISONS = ["<", "<=", "==", "!=", ">", ">="]
#: By the kind of dtype, these operations are exact or correctly rounded. NumPy's complex product
#: is neither, as it may use fused multiply-adds.
UNARY = {
    "b": ["(~{})", "np.logical_not({})"],
    "i": ["(-{})", "abs({})", "(~{})", "np.sign({})", "({} // 3)", "({} % 5)", "({} >> 1)"],
    "u": ["(~{})", "({} // 3)", "({} % 5)", "({} << 1)", "np.square({})"],
    "f": ["(-{})", "abs({})", "np.floor({})", "np.rint({})", "np.sign({})", "({} ** 2)"],
    "c": ["(-{})", "np.conj({})"],
}
OPERATORS = {"b": "&|^", "i": "++--**&|^", "u": "++--**&|^", "f": "+-*", "c": "+-"}
UFUNCS = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "&": "bitwise_and",
    "|": "bitwise_or",
    "^": "bitwise_xor",
}
INEXACT_UNARY = ["np.sin({})", "np.tanh({})", "np.exp(-abs({}))", "np.sqrt(abs({}))", "({} / 3)"]
INEXACT_BINARY = ["({} / (abs({}) + 1))", "np.hypot({}, {})", "np.arctan2({}, {})"]


class Unsuitable(Exception):
    """The choices so far lead to no valid program, so the statement is drawn again."""


def require(condition):
    if not condition:
        raise Unsuitable


def is_ordinary(value):
    """Devices may flush tiny floats to zero, and convert huge ones or NaN to any integer."""
    if value.dtype.kind not in "fc":
        return True
    sizes = abs(np.stack([value.real, value.imag]).astype(np.float64))
    return bool(((sizes == 0) | (sizes > 1e-12) & (sizes < 1e9)).all())


def has_exact_sums(value):
    """Returns whether the elements can be added in any order without rounding."""
    if value.dtype.kind not in "fc":
        return True
    units = np.stack([value.real, value.imag]).astype(np.float64) * 64
    return (units == units.round()).all() and abs(units).sum() < 2 ** np.finfo(value.dtype).nmant


def broadcasts_to(shape, target):
    pairs = zip(shape[::-1], target[::-1], strict=False)
    return len(shape) <= len(target) and all(size in (1, wanted) for size, wanted in pairs)


def subscript(parts):
    """The ellipsis makes NumPy give a 0-d view where it would give a scalar, as anycl does."""
    return f"[{', '.join([*parts, '...'])}]"


@dataclass
class Expression:
    text: str
    value: np.ndarray
    #: NumPy and anycl may lay a result out differently. If they do not, they agree on whether a
    #: reshape is a view, and on whether the elements are contiguous.
    has_known_layout: bool

    def __str__(self):
        return self.text

    @property
    def is_contiguous(self):
        return self.has_known_layout and self.value.flags.c_contiguous


class Expressions:
    def __init__(self, random, namespace, dtypes, is_exact):
        self.random = random
        self.namespace = namespace
        self.dtypes = dtypes
        self.is_exact = is_exact
        #: This maps the name of each readable array to whether its layout is known.
        self.variables = {}

    def chance(self, probability):
        return self.random.random() < probability

    def evaluate(self, text, has_known_layout):
        value = np.asarray(eval(text, self.namespace))
        require(value.size <= 20_000 and value.ndim <= 4 and is_ordinary(value))
        require(value.dtype in self.dtypes or value.dtype.kind in "biu")
        return Expression(text, value, has_known_layout)

    def computed(self, template, *operands):
        arrays = [each for each in operands if isinstance(each, Expression)]
        result = self.evaluate(template.format(*operands), all(x.is_contiguous for x in arrays))
        result.has_known_layout |= result.value.ndim <= 1
        return result

    def viewed(self, source, suffix):
        return self.evaluate(f"{source}{suffix}", source.has_known_layout)

    def variable(self, is_suitable=lambda value: True, shape=None):
        """Prefers the newest arrays, whose work is the most likely to be pending.

        It also prefers large arrays and those that cover `shape`, or else most would shrink to one
        element within a few statements.
        """
        names = [name for name in self.variables if is_suitable(self.namespace[name])]
        require(names)

        def weight(name):
            value = self.namespace[name]
            covers = shape is not None and all(
                size >= wanted for size, wanted in zip(value.shape[::-1], shape[::-1], strict=False)
            )
            return min(value.size + 1, 16) * (3 if name in names[-3:] else 1) * (8 if covers else 1)

        (name,) = self.random.choices(names, [weight(name) for name in names])
        return Expression(name, self.namespace[name], self.variables[name])

    def scalar(self, dtype):
        choices = {"b": [True, False], "u": [0, 1, 2, 7], "i": [-3, 0, 1, 2, 7]}
        return self.random.choice(choices.get(dtype.kind, [-1.5, 0.1, 0.5, 2, 3.0]))

    def slice_of(self, size, length):
        """Returns a slice that takes `length` of `size` elements."""
        if length == 0:
            return ":0"
        step = self.random.choice([1, 1, 1, -1, 2, -2, 3])
        if (length - 1) * abs(step) >= size:
            step //= abs(step)
        span = (length - 1) * abs(step) + 1
        low = self.random.randint(0, size - span)
        if step > 0:
            return f"{low}:{low + span}:{step}".removesuffix(":1")
        return f"{low + span - 1}:{low - 1 if low else ''}:{step}"

    def sliced(self, source):
        parts = []
        for size in source.value.shape:
            if size and self.chance(0.15):
                parts.append(str(self.random.randrange(-size, size)))
            else:
                lengths = [size, size, max(size - 1, 0), self.random.randint(0, size)]
                parts.append(self.slice_of(size, self.random.choice(lengths)))
            parts += ["None"] * self.chance(0.07)
        return self.viewed(source, subscript(parts))

    def transposed(self, source):
        axes = self.random.sample(range(source.value.ndim), source.value.ndim)
        return self.viewed(source, f".transpose({axes})" if len(axes) > 2 else ".T")

    def reshaped(self, source):
        size = source.value.size
        factor = self.random.choice([n for n in range(1, 65) if size % n == 0])
        shape = self.random.choice([(size,), (factor, size // factor), (size // factor, factor)])
        return self.evaluate(f"{source}.reshape({shape})", source.is_contiguous)

    def reinterpreted(self, source):
        """A float zero may have either sign, so its bits are never read as an integer."""
        value = source.value
        dtype = self.random.choice([*self.dtypes, np.dtype(f"i{min(value.itemsize, 8)}")])
        require(source.is_contiguous and value.ndim and value.size and dtype != value.dtype)
        require("b" not in (dtype.kind, value.dtype.kind))
        # In PyOpenCL's meaning, `view` resizes the first axis of an array in Fortran order.
        require(dtype.itemsize == value.itemsize or value.ndim == 1 or not value.flags.f_contiguous)
        require(value.shape[-1] * value.itemsize % dtype.itemsize == 0)
        require(offset_of(value) % dtype.itemsize == 0)
        require(value.dtype.kind in "iu" or (self.is_exact and not has_zero(value)))
        return self.viewed(source, f".view('{dtype}')")

    def view(self, source):
        """Returns an expression that shares the memory of `source` in both libraries."""
        makers = [self.sliced] * 3 + [self.transposed]
        if source.is_contiguous:
            makers += [self.reshaped, self.reinterpreted, self.reinterpreted]
        if source.value.dtype.kind == "c" and self.chance(0.5):
            return self.viewed(source, self.random.choice([".real", ".imag"]))
        return self.random.choice(makers)(source)

    def fitted(self, source, shape):
        """Returns `source`, or a view of it, that broadcasts to `shape`."""
        if self.chance(0.15):
            source = self.transposed(source)
        if broadcasts_to(source.value.shape, shape) and self.chance(0.8):
            return source
        wanted = [None] * source.value.ndim + list(shape)
        parts = []
        for size, length in zip(source.value.shape, wanted[len(shape) :], strict=True):
            require(size or length == 0)
            if length is None:
                parts.append(str(self.random.randrange(size)))
            else:
                parts.append(self.slice_of(size, length if length <= size else 1))
        return self.viewed(source, subscript(parts))

    def cast(self, source, dtype):
        if source.value.dtype == dtype:
            return source
        if source.value.dtype.kind == "c" and dtype.kind != "c":
            return self.cast(self.viewed(source, self.random.choice([".real", ".imag"])), dtype)
        if source.value.dtype.kind == "f" and dtype.kind in "iu":
            limits = np.iinfo(dtype)
            wide = source.value.astype(np.float64)
            require(((wide >= limits.min) & (wide <= limits.max)).all())
        return self.computed(f"{{}}.astype('{dtype}')", source)

    def operand(self, shape, dtype, depth):
        """Returns an expression of this type that broadcasts to `shape`."""
        keeps_type = self.chance(0.7)
        source = self.variable(lambda value: value.dtype == dtype or not keeps_type, shape)
        return self.cast(self.grown(self.fitted(source, shape), shape, depth), dtype)

    def grown(self, source, shape, depth):
        """Applies up to `depth` operations, whose result still broadcasts to `shape`."""
        for remaining in reversed(range(self.random.randint(0, depth))):
            source = self.elementwise(source, shape, min(remaining, 1))
        return source

    def condition(self, shape):
        source = self.fitted(self.variable(lambda value: value.dtype.kind != "c", shape), shape)
        if source.value.dtype.kind == "b":
            return self.computed("(~{})", source)
        other = self.scalar(source.value.dtype)
        return self.computed(f"({{}} {self.random.choice(COMPARISONS)} {{}})", source, other)

    def elementwise(self, source, shape, depth):
        dtype, choose = source.value.dtype, self.random.choice

        def other():
            # Under NumPy 1.26, a scalar would widen a 0-d array.
            if source.value.ndim and self.chance(0.3):
                return self.scalar(dtype)
            return self.operand(shape, dtype, depth)

        kind = choose(
            ["operator"] * 5 + "unary unary extreme compare cast mixed where clip roll".split()
        )
        if not self.is_exact and dtype.kind == "f" and self.chance(0.4):
            if self.chance(0.6):
                return self.computed(choose(INEXACT_UNARY), source)
            return self.computed(choose(INEXACT_BINARY), source, self.operand(shape, dtype, depth))
        if kind == "unary" and source.value.ndim:
            return self.computed(choose(UNARY[dtype.kind]), source)
        if kind == "cast":
            result = self.cast(source, choose(self.dtypes))
            # The result must be a new array, also where the cast had nothing to convert.
            is_new = result.value.dtype != dtype and dtype.kind != "c"
            return result if is_new else self.computed("{}.copy(order='C')", result)
        if kind == "mixed":
            second = self.fitted(self.variable(lambda value: value.dtype != dtype, shape), shape)
            require(source.value.ndim and second.value.ndim)
            return self.computed("({} + {})", source, second)
        if kind == "where":
            return self.computed("np.where({}, {}, {})", self.condition(shape), source, other())
        if kind == "roll" and source.value.ndim:
            axis = choose([None, *range(source.value.ndim)])
            return self.computed("np.roll({}, {}, {})", source, self.random.randint(-9, 9), axis)
        if kind == "extreme" and dtype.kind != "c":
            return self.computed(
                f"np.{choose(['minimum', 'maximum'])}({{}}, {{}})", source, other()
            )
        if kind == "compare" and dtype.kind != "c":
            return self.computed(f"({{}} {choose(COMPARISONS)} {{}})", source, other())
        if kind == "clip" and dtype.kind in "iuf" and source.value.ndim:
            return self.computed("np.clip({}, {}, {})", source, choose([0, 1]), choose([2, 9]))
        operator = choose(OPERATORS[dtype.kind] + "*" * (dtype.kind == "c" and not self.is_exact))
        operands = self.random.sample([source, other()], 2)
        return self.computed(f"({{}} {operator} {{}})", *operands)

    def chain(self):
        """Returns elementwise work on any array or view, which may broadcast to more dimensions."""
        source = self.variable()
        if self.chance(0.3):
            source = self.view(source)
        elif self.chance(0.1):
            source = self.reshaped(source)
        shape = source.value.shape
        if self.chance(0.15):
            source = self.viewed(source, "[..., None]")
            shape = (*shape, self.random.choice([2, 3, 8]))
        return self.grown(self.elementwise(source, shape, 2), shape, 3)

    def reduction(self):
        source = self.chain() if self.chance(0.7) else self.view(self.variable())
        value = source.value
        names = ["sum"] * 4 + ["any", "all"]
        if value.dtype.kind != "c" and value.size:
            names += ["min", "max", "max"] + ["argmin", "argmax"] * self.is_exact
        if value.dtype.kind in "iu":
            names += ["prod"]
        if value.dtype.kind == "f" and not self.is_exact:
            names += ["sum", "mean", "var"] * 3
        name = self.random.choice(names)
        require(name != "sum" or not self.is_exact or has_exact_sums(value))
        axes = tuple(sorted(self.random.sample(range(value.ndim), min(value.ndim, 2))))
        axis = self.random.choice([None, *range(value.ndim), *[axes] * (name[:3] != "arg")])
        keeps = ", keepdims=True" * self.chance(0.5)
        return self.computed(f"{{}}.{name}(axis={axis}{keeps})", source)

    def rearrangement(self):
        """Returns the result of an operation that is not elementwise."""
        source = self.chain() if self.chance(0.5) else self.variable()
        value = source.value
        require(value.ndim)
        axis = self.random.randrange(value.ndim)
        kind = self.random.choice("join join stack mask take cumsum sort broadcast".split())
        if kind in ("join", "stack"):
            other = self.operand(value.shape, value.dtype, 1)
            require(other.value.shape == value.shape)
            function = "concatenate" if kind == "join" else "stack"
            result = self.computed(f"np.{function}([{{}}, {{}}], {axis})", source, other)
        elif kind == "mask":
            # The result's shape depends on the values, which must therefore be NumPy's.
            mask = self.condition(value.shape)
            require(self.is_exact and mask.value.shape == value.shape)
            result = self.computed("{}[{}]", source, mask)
        elif kind == "take":
            require(len(value))
            result = self.computed("{}[{}]", source, self.random.choices(range(len(value)), k=4))
        elif kind == "cumsum":
            require(has_exact_sums(value))
            result = self.computed(f"np.cumsum({{}}, {axis})", source)
        elif kind == "sort":
            require(value.dtype.kind != "c")
            result = self.computed(f"np.sort({{}}, {axis})", source)
        else:
            result = self.computed(f"np.broadcast_to({{}}, {(2, *value.shape)}).copy()", source)
        result.has_known_layout = result.value.ndim <= 1
        return result


def owner_of(value):
    """Returns the NumPy array that owns the memory of a view."""
    return value if value.base is None else owner_of(value.base)


def offset_of(value):
    return value.ctypes.data - owner_of(value).ctypes.data


def has_zero(value):
    return bool((value.real == 0).any() or (value.dtype.kind == "c" and (value.imag == 0).any()))
