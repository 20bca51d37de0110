"""Draws a random array program from a seed, as Python source that fusion_runs.py can run.

NumPy runs each statement as it is drawn. A statement whose outcome could differ between correct
implementations is undone, and another is drawn.
"""

import random
import textwrap
from dataclasses import dataclass

import numpy as np
from comparing import as_in_numpy, large_unless_simulated, on
from fusion_expressions import (
    OPERATORS,
    UFUNCS,
    Expressions,
    Unsuitable,
    has_zero,
    is_ordinary,
    offset_of,
    owner_of,
    require,
)
from fusion_runs import C_TYPES, SYNCHRONIZATIONS, OnHost

STEPS = 30
SHAPES = [(12,), (67,), (1030,), (6, 6), (5, 8), (16, 16), (33, 70), (4, 4, 4), (3, 5, 8)]
TINY_SHAPES = [(), (1,), (0,), (1, 1), (0, 4), (3, 0), (2,)]
#: Each program has one of these sets of types, as each further type costs kernel builds.
TYPE_SETS = ["i4 f4", "f4 i4", "f4 c8", "f4 f8", "i4 u1", "f2 f4", "i8 i2", "f8 c16 i8", "u4 i1 f4"]
#: These bodies keep floats bounded, and may wrap integers. The second array is only read.
LOOPS = {
    "f": [
        "{x} = {x} * 0.5 + {y}",
        "{x} *= 0.75\n{x} += {y}",
        "{x} = np.where({x} > {y}, {x} - 0.3, {x} + step % 3)",
        "{x} = np.clip(np.roll({x}, step) - {y}, -9, 9)",
    ],
    "i": [
        "{x} = {x} * 3 + {y}",
        "{x} += step % 5",
        "{x} = ({x} + {y}) ^ ({x} >> 1)",
        "{x} = np.roll({x}, 1, 0) + np.roll({x}, -1, -1) - {y}",
        "{x}[1:] = {x}[:-1]\n{x}[0] = step % 7",
        "{x}[step % len({x})] += 1",
        "{x} = {x} + {y} - {x}.max(axis=0, keepdims=True)",
    ],
}


@dataclass
class Program:
    seed: int
    source: str
    queue_count: int
    #: Whether every correct device must give NumPy's values.
    is_exact: bool

    def script(self):
        return (
            f"# This is the program of seed {self.seed}. Run it with tests/python on PYTHONPATH.\n"
            "import anycl\nfrom fusion_runs import check_program\n\n"
            f'SOURCE = """\n{self.source}"""\n'
            "context = anycl.create_some_context()\n"
            f"check_program(context, SOURCE, {self.queue_count}, {self.is_exact})\n"
        )


class Generator(Expressions):
    def __init__(self, seed, device):
        pick = random.Random(seed)
        dtypes = [on(device, np.dtype(code)) for code in pick.choice(TYPE_SETS).split()]
        super().__init__(pick, OnHost().namespace(), dtypes, is_exact=seed % 5 != 4)
        self.queue_count = 2 if seed % 3 == 1 else 1
        self.shape = pick.choice(SHAPES)
        self.lines = []
        self.name_count = 0
        #: These are the names of the handles from `on.lend`.
        self.lent = []
        #: While two threads run, neither may write the memory of these arrays.
        self.shared = []
        self.weights = {
            self.create: 2,
            self.compute: 14,
            self.reduce: 5,
            self.rearrange: 4,
            self.alias: 7,
            self.update: 5,
            self.assign: 5,
            self.shift: 2,
            self.write_out: 3,
            self.swap: 3,
            self.fill: 2,
            self.assign_masked: 2,
            self.upload_into: 1,
            self.call_kernel: 3,
            self.use_buffer: 3,
            self.read: 2,
            self.synchronize: 2,
            self.drop: 6,
            self.loop: 2,
        }

    def new_name(self, prefix):
        self.name_count += 1
        return f"{prefix}{self.name_count}"

    def label(self, subject):
        return repr(f"{self.new_name('read ')} of {subject}")

    def values_like(self, shape, dtype):
        return f"values({self.random.randrange(1000)}, {shape}, '{dtype}')"

    def live_arrays(self):
        return [each for each in self.namespace.values() if isinstance(each, np.ndarray)]

    def require_portable_values(self):
        arrays = self.live_arrays()
        integer_owners = {id(owner_of(each)) for each in arrays if each.dtype.kind in "iu"}
        for array in arrays:
            require(is_ordinary(array))
            if array.dtype.kind in "fc" and id(owner_of(array)) in integer_owners:
                # An integer view would show a zero's sign, or the last bits of an inexact result.
                require(self.is_exact and not has_zero(array))

    def emit(self, code, check=lambda: True):
        """Runs a statement and adds it to the program, or undoes it if it is unsuitable."""
        bindings = dict(self.namespace)
        owners = [owner_of(each) for each in self.live_arrays()]
        contents = [owner.copy() for owner in owners]
        try:
            exec(code, self.namespace)
            self.require_portable_values()
            require(check())
        except Unsuitable:
            self.namespace.clear()
            self.namespace.update(bindings)
            for owner, content in zip(owners, contents, strict=True):
                owner[...] = content
            raise
        self.lines += code.splitlines()

    def bind(self, text, has_known_layout):
        name = self.new_name("a")
        self.emit(f"{name} = {text}")
        self.variables[name] = has_known_layout

    def bind_result(self, result):
        """NumPy gives a scalar for a 0-d result, and the ellipsis makes it an array."""
        self.bind(result.text + "[...]" * (result.value.ndim == 0), result.has_known_layout)

    def is_writable(self, value):
        return not any(owner_of(value) is owner for owner in self.shared)

    def target(self):
        """Returns an array or a view of one that the program may write."""
        target = self.variable(self.is_writable)
        if self.chance(0.5):
            target = self.view(target)
            # The checks of a write cover only the types that the program's arrays have.
            require(".view(" not in target.text)
        return target

    def create(self):
        shapes = [self.shape] * 6 + [self.shape[-1:], self.shape[::-1]]
        shape = self.random.choice([*shapes, self.random.choice(TINY_SHAPES)])
        dtype = self.random.choice([self.dtypes[0], *self.dtypes])
        queue = self.random.randrange(self.queue_count)
        if self.chance(0.15):
            self.bind(f"on.zeros({shape}, '{dtype}', {queue})", True)
        else:
            self.bind(f"on.upload({self.values_like(shape, dtype)}, {queue})", True)

    def compute(self):
        self.bind_result(self.chain())

    def reduce(self):
        self.bind_result(self.reduction())

    def rearrange(self):
        self.bind_result(self.rearrangement())

    def alias(self):
        source = self.variable()
        if self.queue_count > 1 and self.chance(0.4):
            self.bind(
                f"on.with_queue({source}, {self.random.randrange(2)})", source.has_known_layout
            )
        elif self.chance(0.2):
            self.bind(f"{source}.copy(order='C')", True)
        else:
            view = source if self.chance(0.1) else self.view(source)
            self.bind(view.text, view.has_known_layout)

    def update(self):
        target = self.target()
        shape, dtype = target.value.shape, target.value.dtype
        operand = self.scalar(dtype) if self.chance(0.3) else self.operand(shape, dtype, 2)
        left = target.text if target.text.isidentifier() else f"{target}[...]"
        self.emit(f"{left} {self.random.choice(OPERATORS[dtype.kind])}= {operand}")

    def emit_assignment(self, target, source):
        """NumPy misses some overlaps of a vector with itself, so its outcome is checked."""
        expected = source.value.copy()
        self.emit(f"{target}[...] = {source}", lambda: (target.value == expected).all())

    def assign(self):
        target = self.target()
        self.emit_assignment(target, self.operand(target.value.shape, target.value.dtype, 3))

    def shift(self):
        """Assigns to an array from an overlapping part of itself, as a stencil does."""
        array = self.variable(lambda value: self.is_writable(value) and value.ndim)
        leading = ":, " * self.random.randrange(array.value.ndim)
        pairs = [("1:", ":-1"), (":-1", "1:"), (":", "::-1"), ("1:-1", "2:")]
        target, source = (self.viewed(array, f"[{leading}{x}]") for x in self.random.choice(pairs))
        source = self.cast(self.grown(source, target.value.shape, 2), target.value.dtype)
        self.emit_assignment(target, source)

    def write_out(self):
        target = self.target()
        shape, dtype = target.value.shape, target.value.dtype
        first, second = (self.operand(shape, dtype, 1) for _ in range(2))
        ufunc = UFUNCS[self.random.choice(OPERATORS[dtype.kind])]
        self.emit(f"np.{ufunc}({first}, {second}, out={target})")

    def swap(self):
        first = self.target()
        shape, dtype = first.value.shape, first.value.dtype
        second = self.fitted(
            self.variable(lambda value: self.is_writable(value) and value.dtype == dtype, shape),
            shape,
        )
        require(second.value.shape == shape and not np.may_share_memory(first.value, second.value))
        copied = ".copy()" if dtype.kind == "b" or self.chance(0.5) else " + 1"
        self.emit(f"{first}[...], {second}[...] = {second}{copied}, {first}{copied}")

    def fill(self):
        target = self.target()
        form = self.random.choice(["{}[...] = {}", "on.fill({}, {})"])
        self.emit(form.format(target, self.scalar(target.value.dtype)))

    def assign_masked(self):
        target = self.target()
        mask = self.condition(target.value.shape)
        require(target.value.ndim and mask.value.shape == target.value.shape)
        self.emit(f"{target}[{mask}] = {self.scalar(target.value.dtype)}")

    def upload_into(self):
        target = self.target()
        self.emit(f"on.set({target}, {self.values_like(target.value.shape, target.value.dtype)})")

    def call_kernel(self):
        target = self.variable(lambda value: self.is_writable(value) and value.dtype in C_TYPES)
        source = self.operand(target.value.shape, target.value.dtype, 1)
        kernel = self.random.choice(["plain_kernel", "elementwise_kernel"])
        require(source.value.shape == target.value.shape and target.value.size)
        require(target.value.ndim and not np.may_share_memory(target.value, source.value))
        for each in (target, source):
            require(each.is_contiguous and (kernel != "plain_kernel" or not offset_of(each.value)))
            # The overflow of a signed integer is undefined in a user's kernel.
            require(abs(each.value.astype(np.float64)).max() < 2**30)
        self.emit(f"on.{kernel}({target}, {source})")

    def use_buffer(self):
        if not self.lent or self.chance(0.3):
            array = self.variable(lambda value: value.size and self.is_writable(value))
            require(array.is_contiguous)
            name = self.new_name("memory")
            self.emit(f"{name} = on.lend({array})")
            self.lent.append(name)
        name = self.random.choice(self.lent)
        value = self.namespace[name]
        if self.chance(0.5):
            self.emit(f"on.read_lent({self.label(name)}, {name})")
        else:
            self.emit(f"on.write_lent({name}, {self.values_like(value.shape, value.dtype)})")

    def read(self):
        source = self.random.choice([self.variable, self.chain, self.reduction])()
        method = "get_async" if source.is_contiguous and self.chance(0.3) else "get"
        self.emit(f"on.{method}({self.label('a value')}, {source})")

    def synchronize(self):
        self.emit(f"on.synchronize({self.random.choice([*SYNCHRONIZATIONS])!r}, {self.variable()})")

    def drop(self):
        require(len(self.variables) > 3)
        name = self.variable(self.is_writable).text
        del self.variables[name]
        self.emit(f"del {name}")

    def loop(self):
        x = self.variable(lambda value: self.is_writable(value) and value.ndim and value.size)
        dtype = x.value.dtype
        require(dtype.kind in "iuf")
        y = self.operand(x.value.shape, dtype, 0)
        require(not np.may_share_memory(x.value, y.value) and x.text not in y.text)
        body = self.random.choice(LOOPS["f" if dtype.kind == "f" else "i"]).format(x=x, y=y)
        count = self.random.choice(large_unless_simulated([3, 40, 150, 400], [3, 9]))
        self.emit(f"for step in range({count}):\n{textwrap.indent(body, '    ')}")
        if body.startswith(f"{x} = "):
            self.variables[x.text] = x.value.ndim == 1

    def add_step(self):
        """Chooses the kind of statement first, so that rejections do not make any kind rare."""
        (step,) = self.random.choices([*self.weights], [*self.weights.values()])
        for _ in range(20):
            try:
                return step()
            except Unsuitable:
                continue

    def add_threads(self):
        """Gives each allocation to one of two threads, or to both for reading."""
        everything = self.variables
        owners = {name: owner_of(self.namespace[name]) for name in everything}
        roles = {id(owner): self.random.choice(["both", 0, 1]) for owner in owners.values()}
        self.shared = [owner for owner in owners.values() if roles[id(owner)] == "both"]
        lines, lent, survivors, functions = self.lines, self.lent, {}, []
        for thread in range(2):
            visible = [name for name in everything if roles[id(owners[name])] in ("both", thread)]
            self.variables = {name: everything[name] for name in visible}
            self.lines, self.lent = [], []
            first_count = self.name_count
            self.create()
            for _ in range(STEPS // 4):
                self.add_step()
            created = [f"a{count + 1}" for count in range(first_count, self.name_count)]
            names = dict.fromkeys([*visible, *(x for x in created if x in self.variables)])
            functions.append(self.new_name("thread"))
            body = [f"global {', '.join(names)}"] * bool(names) + self.lines
            lines += [f"def {functions[-1]}():", *(f"    {line}" for line in body)]
            survivors |= self.variables
        lines.append(f"on.in_threads({', '.join(functions)})")
        self.lines, self.lent, self.variables, self.shared = lines, lent, survivors, []

    def write_program(self, has_threads):
        for _ in range(3):
            self.create()
        for step in range(STEPS // 2 if has_threads else STEPS):
            self.add_step()
            if has_threads and step == STEPS // 3:
                self.add_threads()
        # The order of the reads decides which pending results share a kernel.
        for name in self.random.sample([*self.variables], len(self.variables)):
            self.emit(f"on.get({self.label(name)}, {name})")
        return "".join(f"{line}\n" for line in self.lines)


def generate(seed, device):
    generator = Generator(seed, device)
    with as_in_numpy():
        source = generator.write_program(has_threads=uses_threads(seed))
    return Program(seed, source, generator.queue_count, generator.is_exact)


def uses_threads(seed):
    return seed % 4 == 1
