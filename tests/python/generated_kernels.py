"""Random user kernels, and what a plain kernel with the same code gives.

All of them take `x`, `y` and `z`, which may be views of one array or the same view, a short table
`t`, and a number `k`. They compute in uint, so nothing is undefined and no order matters.
"""

import random
from dataclasses import dataclass

import numpy as np

TABLE = np.uint32([3, 141, 59, 26, 535, 89, 79])
SCALAR = np.uint32(1_000_003)

# Several of these are named as a kernel's author might name a variable.
MACROS = {
    "SQUARE(v)": "((v)*(v))",
    "ADD_TO(target,v)": "target+=(v)",
    "SWAP(p,q)": "{uint(held)=p;p=q;q=held;}",
    "SECOND": "t[1]",
    "OWN_Y": "y[i]",
    "size": "5u",
    "values": "11u",
    "first": "2u",
    "total": "7u",
    "lane": "3u",
}
PLAIN_FUNCTION = "typedef uint word; word mixed(word p, word q) { return p * 31u + (q >> 3); }\n"
POINTER_FUNCTION = "void bump(__global uint *p) { *p += 3u; }\n"


@dataclass
class Case:
    kind: str
    arguments: str
    preamble: str
    options: list
    #: The operation, the map, or the scan's input.
    code: str
    combine: str = ""
    output: str = ""


class Writer:
    """`doubts` is None for code that can be proven, or else where the macros are defined."""

    def __init__(self, seed, doubts):
        self.random = random.Random(seed)
        self.doubts = doubts
        self.written = set()

    def pick(self, plain, doubtful=()):
        use_doubtful = self.doubts and doubtful and self.random.random() < 0.4
        return self.random.choice(doubtful if use_doubtful else plain)

    def fill(self, pattern, depth):
        """@ is an expression, $ a statement, and A and B after % are arrays that get written."""
        for mark in ("%A", "%B"):
            if mark in pattern:
                name = self.random.choice("xyz")
                self.written.add(name)
                pattern = pattern.replace(mark, name)
        parts = {"@": self.expression, "$": self.statement}
        return "".join(parts[each](depth - 1) if each in parts else each for each in pattern)

    def expression(self, depth=2):
        if depth <= 0:
            plain = [
                "x[i]",
                "y[i]",
                "z[i]",
                "x[ i ]",
                "(z[i])",
                "k",
                "(uint) i",
                "t[2]",
                "t[i % 7]",
            ]
            return self.pick(plain, ["SECOND", "OWN_Y", "size", "(values + first * total - lane)"])
        plain = ["(@ + @)", "(@ ^ @)", "(@ * @)", "max(@, @)", "mixed(@, @)", "t[@ % 7]"]
        plain += ["(@ & 4 ? @ : @)", "(@ /* x[i] = 0 */ - @)"]
        return self.fill(self.pick(plain, ["SQUARE(@)", "(*(x + i) + @)", "(z<:i:> + @)"]), depth)

    def statement(self, depth=2):
        plain = ["%A[i] = @;", "%A[i] = @;", "%A[i] += @;", "++(%A[i]);", "%A[i]--; // y[i] = 1;\n"]
        plain += ["(@ & 2) && (%A[i] = @);", "@ & 1 ? (%A[i] = @) : 0;"]
        if depth > 0:
            plain += ["if (@ & 8) { $ }", "if (@ & 1) { $ } else { $ }", "{ $ $ }"]
            plain += ["{ word v = @; %A[i] ^= v; }", "for (int j = 0; j < 2; ++j) %A[i] += @;"]
            plain += ["{ if (@ % 3 == 0) continue; $ }"]
        doubtful = ["ADD_TO(%A[i], @);", "SWAP(%A[i], %B[i])", "%A[i] \\\n += @;", "bump(&%A[i]);"]
        doubtful += ["{ __global uint *p = %A; p[i] ^= @; }", "// \\\n x[i] = 0;\n"]
        doubtful += ["{ long j = i; { long i = 0; %A[j] += t[i]; } }"]
        return self.fill(self.pick(plain, doubtful), depth)

    def case(self, kind, folder, is_apart):
        """With `is_apart`, a scan writes an array that its input does not name."""
        combine = self.random.choice(["a + b", "a ^ b", "max(a, b)"])
        output = ""
        if kind == "elementwise":
            code = " ".join(self.statement() for _ in range(self.random.choice([1, 1, 2, 3])))
            if self.doubts and self.random.random() < 0.3:
                code += self.fill("%A[i] += lid < gsize;", 0)
        else:
            effect = self.random.random() < 0.2
            code = self.fill("(%A[i] += @)" if effect else "@ + x[i]", 3)
        if kind == "scan":
            plain = ["%A[i] = item;", "%A[i] += prev_item ^ @;", "%A[N - 1 - i] = item;"]
            plain += ["if (item & 1) %A[i] = last_item - item;"]
            output = self.pick(plain, ["ADD_TO(%A[i], item);"])
            if is_apart:
                code, output = code.replace("z[i]", "y[i]"), output.replace("%A", "z")
                self.written |= {"y", "z"}
            output = self.fill(output, 2)
        return Case(kind, self.arguments(), *self.surroundings(folder), code, combine, output)

    def arguments(self):
        def declare(name):
            is_const = name not in self.written and self.random.random() < 0.5
            return f"{'const ' * is_const}uint *{name}"

        return ", ".join([*map(declare, "xyzt"), "uint k"])

    def surroundings(self, folder):
        if not self.doubts:
            return PLAIN_FUNCTION, []
        functions = PLAIN_FUNCTION + POINTER_FUNCTION
        if self.doubts == "options":
            return functions, [f"-D{head}={body}" for head, body in MACROS.items()]
        macros = "".join(f"#define {head} {body}\n" for head, body in MACROS.items())
        if self.doubts == "preamble":
            return macros + functions, []
        (folder / "macros.h").write_text(macros)
        return '#include "macros.h"\n' + functions, ["-I", str(folder)]


def generate(kind, seed, folder):
    """Every other case can be proven."""
    doubts = None if seed % 2 == 0 else ("options", "header", "preamble")[seed // 2 % 3]
    return Writer(f"{seed} {kind}", doubts).case(kind, folder, is_apart=seed % 4 == 0)


def views(count):
    """Slices of one array that share no element, and how long that array is."""
    step = count + 4 - count % 4
    dense = [slice(start, start + count) for start in (0, step, 2 * step, 3 * step + 1)]
    end = 5 * step + 2 * count
    gapped = [slice(5 * step, end, 2), slice(5 * step + 1, end, 2), slice(end + count, end, -1)]
    return dense, gapped, end + count + 2


_PLAIN_KERNEL = """
{preamble}
__kernel void plain(__global uint *memory, long at_x, long at_y, long at_z, __global uint *t,
                    uint k, __global uint *results, long begin, long end, long stride) {{
    __global uint *x = memory + at_x, *y = memory + at_y, *z = memory + at_z;
    const int lid = 0, gsize = 1;
    const long N = end;
    {body}
}}
"""
_EACH = "for (long i = begin; stride > 0 ? i < end : i > end; i += stride)"
_BODIES = {
    "elementwise": "{each} {{ {code}\n; }}",
    "reduction": "uint a = 0; {each} {{ uint b = {code}; a = {combine}; }} results[0] = a;",
    "scan": """
        uint a = 0;
        {each} {{ uint b = {code}; results[i] = a = {combine}; }}
        {each} {{
            uint item = results[i], prev_item = i ? results[i - 1] : 0, last_item = a;
            {output}
        }}""",
}


class PlainKernel:
    """The case's code in a loop of one work-item, with none of the array engine."""

    def __init__(self, cl, queue, case):
        self.cl, self.queue = cl, queue
        body = _BODIES[case.kind].format(each=_EACH, **vars(case))
        source = _PLAIN_KERNEL.format(preamble=case.preamble, body=body)
        self.kernel = cl.Program(queue.context, source).build([*case.options, "-w"]).plain

    def __call__(self, host, slices, positions):
        """The array afterwards, and a reduction's result. Non-contiguous views are packed."""
        memory, starts = host, {}
        for each in slices:
            if each.step is None:
                starts[str(each)] = each.start
            elif str(each) not in starts:
                starts[str(each)] = memory.size
                memory = np.concatenate([memory, host[each]])
        count = host[slices[0]].size
        hosts = [memory.copy(), TABLE, np.zeros(count, np.uint32)]
        flags = self.cl.mem_flags.COPY_HOST_PTR
        memory, table, results = (
            self.cl.Buffer(self.queue.context, flags, hostbuf=each) for each in hosts
        )
        offsets = [np.int64(starts[str(each)]) for each in slices]
        bounds = map(np.int64, (positions or slice(None)).indices(count))
        self.kernel(self.queue, (1,), (1,), memory, *offsets, table, SCALAR, results, *bounds)
        self.cl.enqueue_copy(self.queue, hosts[0], memory)
        self.cl.enqueue_copy(self.queue, hosts[2], results)
        after = hosts[0][: host.size].copy()
        for each in slices:
            after[each] = hosts[0][starts[str(each)] :][:count]
        return after, hosts[2][0]


def user_kernel(cl, context, case):
    """`cl` is anycl or PyOpenCL, with its submodules imported."""
    extras = {"preamble": case.preamble, "options": case.options}
    if case.kind == "elementwise":
        return cl.elementwise.ElementwiseKernel(context, case.arguments, case.code, **extras)
    if case.kind == "reduction":
        return cl.reduction.ReductionKernel(
            context, np.uint32, "0", case.combine, case.code, case.arguments, **extras
        )
    return cl.scan.GenericScanKernel(
        context, np.uint32, case.arguments, case.code, case.combine, "0", case.output, **extras
    )
