"""The headers that users' kernels include by name."""

import numpy as np
import pytest
from comparing import require
from scipy import special

import anycl as cl
import anycl.array as cla


def run(queue, preamble, type, statements, values, results):
    """`statements` set `out[0]` up to `out[results - 1]` from `x`, for each of the values."""
    require(queue.device, values.dtype)
    source = f"""{preamble}
        kernel void apply(global const {type} *values, global {type} *results) {{
            const {type} x = values[get_global_id(0)];
            {type} out[{results}];
            {statements};
            for (int k = 0; k < {results}; ++k) results[get_global_id(0) * {results} + k] = out[k];
        }}"""
    out = cla.empty(queue, (len(values), results), values.dtype)
    program = cl.Program(queue.context, source).build("-Werror")
    program.apply(queue, (len(values),), None, cla.to_device(queue, values), out)
    return out.get().T


W = 0.5 - 2j
COMPLEX = {
    **{
        f"C({name})(x)": getattr(np, name)
        for name in "conj sqrt exp log sin cos tan sinh cosh tanh".split()
    },
    "C(cast)(x)": lambda z: z,
    "C(neg)(x)": lambda z: -z,
    "C(new)(C(imag)(x), C(real)(x))": lambda z: z.imag + 1j * z.real,
    "C(new)(x.y, x.real)": lambda z: z.imag + 1j * z.real,
    "C(new)(C(abs)(x), C(abs_squared)(x))": lambda z: abs(z) + 1j * abs(z) ** 2,
    "C(add)(x, C(fromreal)(3))": lambda z: z + 3,
    "C(radd)(1, C(addr)(x, 3))": lambda z: z + 4,
    "C(sub)(x, w)": lambda z: z - W,
    "C(mul)(x, w)": lambda z: z * W,
    "C(rmul)(2, C(mulr)(x, 3))": lambda z: z * 6,
    "C(fma)(x, w, x)": lambda z: z * W + z,
    "C(divide)(w, x)": lambda z: W / z,
    "C(divider)(x, 3)": lambda z: z / 3,
    "C(rdivide)(3, x)": lambda z: 3 / z,
    "C(pow)(x, w)": lambda z: z**W,
    "C(powr)(x, 1.5f)": lambda z: z**1.5,
    "C(rpow)(-2, x)": lambda z: (-2 + 0j) ** z,
}


@pytest.mark.parametrize(("name", "dtype"), [("cfloat", np.complex64), ("cdouble", np.complex128)])
def test_complex_functions(queue, name, dtype):
    preamble = f"""
        #include <pyopencl-complex.h>
        #ifdef cl_khr_fp64
        #define PYOPENCL_DEFINE_CDOUBLE
        #endif
        #include <pyopencl-complex.h>
        #define C(function) {name}_##function"""
    values = np.array([1 + 2j, -3 + 0.5j, -0.25 - 1j, -2, complex(-2, -0.0), 3j], dtype)
    statements = f"{name}_t w = C(new)(0.5f, -2);" + ";".join(
        f"out[{index}] = {code}" for index, code in enumerate(COMPLEX)
    )
    results = run(queue, preamble, f"{name}_t", statements, values, len(COMPLEX))
    for (code, function), got in zip(COMPLEX.items(), results, strict=True):
        expected = function(values.astype(complex))
        np.testing.assert_allclose(got, expected, 20 * np.finfo(dtype).eps, err_msg=code)


def test_complex_functions_keep_small_parts_and_do_not_overflow_early(queue):
    statements = "out[0] = cfloat_log(x); out[1] = cfloat_tanh(x); out[2] = cfloat_exp(x)"
    z = np.complex64([1 + 1e-4j, 10 + 1j, 89 + 0.8j])
    log, tanh, exp = run(queue, "#include <pyopencl-complex.h>", "cfloat_t", statements, z, 3)
    exact = z.astype(complex)
    got = [log[0].real, tanh[1].imag, exp[2].real]
    expected = [np.log(exact[0]).real, np.tanh(exact[1]).imag, np.exp(exact[2]).real]
    np.testing.assert_allclose(got, expected, 1e-5)


# From the file kat_vectors of the generators' authors: the counter and key are digits of pi.
PUBLISHED = {
    "philox2x32": ("243f6a88 85a308d3", "13198a2e", "dd7ce038 f62a4c12"),
    "philox4x32": (
        "243f6a88 85a308d3 13198a2e 03707344",
        "a4093822 299f31d0",
        "d16cfe09 94fdcceb 5001e420 24126ea1",
    ),
    "philox2x64": (
        "243f6a8885a308d3 13198a2e03707344",
        "a4093822299f31d0",
        "0a5e742c2997341c b0f883d38000de5d",
    ),
    "philox4x64": (
        "243f6a8885a308d3 13198a2e03707344 a4093822299f31d0 082efa98ec4e6c89",
        "452821e638d01377 be5466cf34e90c6c",
        "a528f45403e61d95 38c72dbd566e9788 a5a1610e72fd18b5 57bd43b5e52b7fe6",
    ),
    "threefry2x32": ("243f6a88 85a308d3", "13198a2e 03707344", "c4923a9c 483df7a0"),
    "threefry4x32": (
        "243f6a88 85a308d3 13198a2e 03707344",
        "a4093822 299f31d0 082efa98 ec4e6c89",
        "59cd1dbb b8879579 86b5d00c ac8b6d84",
    ),
    "threefry2x64": (
        "243f6a8885a308d3 13198a2e03707344",
        "a4093822299f31d0 082efa98ec4e6c89",
        "263c7d30bb0f0af1 56be8361d3311526",
    ),
    "threefry4x64": (
        "243f6a8885a308d3 13198a2e03707344 a4093822299f31d0 082efa98ec4e6c89",
        "452821e638d01377 be5466cf34e90c6c be5466cf34e90c6c c0ac29b7c97c50dd",
        "a7e8fde591651bd9 baafd0c30138319b 84a5c1a729e685b9 901d406ccebc1ba4",
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_random123_gives_the_published_answers(queue, name):
    def literal(words):
        return "{{" + ", ".join(f"0x{word}" for word in words.split()) + "}}"

    counter, key, answer = PUBLISHED[name]
    expected = [int(word, 16) for word in answer.split()]
    statements = f"""
        {name}_ctr_t counter = {literal(counter)};
        {name}_ukey_t key = {literal(key)};
        const {name}_key_t expanded = {name}keyinit(key);
        {name}(counter, expanded);  // It must change neither argument.
        counter = {name}(counter, expanded);
        for (int k = 0; k < {len(expected)}; ++k) out[k] = counter.v[k]"""
    preamble = "#include <pyopencl-random123/philox.cl>\n#include <pyopencl-random123/threefry.cl>"
    results = run(queue, preamble, "ulong", statements, np.zeros(1, np.uint64), len(expected))
    assert results.ravel().tolist() == expected


def test_airy_and_bessel_functions_of_any_real_order(queue):
    preamble = "#include <pyopencl-airy.cl>\n#include <pyopencl-bessel-y.cl>"
    statements = """
        airy(x, out, out + 1, out + 2, out + 3);
        out[4] = bessel_j0(x); out[5] = bessel_j1(x);
        out[6] = bessel_y0(fabs(x)); out[7] = bessel_y1(fabs(x));
        out[8] = bessel_jv(12.25, fabs(x)); out[9] = bessel_jv(-7.5, fabs(x))"""
    x = np.linspace(-40, 60, 1000)
    expected = [
        *special.airy(x),
        special.j0(x),
        special.j1(x),
        special.y0(abs(x)),
        special.y1(abs(x)),
        special.jv(12.25, abs(x)),
        special.jv(-7.5, abs(x)),
    ]
    for index, got in enumerate(run(queue, preamble, "double", statements, x, 10)):
        waves = x < 0 if index < 4 else abs(x) > 0.5
        assert (abs(got - expected[index]) < 1e-12 * (abs(expected[index]) + waves)).all(), index


def test_scaled_hankel_functions_and_the_next_order(queue):
    statements = "hankel_01_complex(x, out, out + 1, 0); bessel_j_complex(-3, x, out + 2, out + 3)"
    z = np.array([0.3 - 0.1j, -4 + 2j, -5 - 3j, 30 - 600j])
    results = run(queue, "#include <pyopencl-hankel-complex.cl>", "cdouble_t", statements, z, 4)
    expected = [
        special.hankel1e(0, z),
        special.hankel1e(1, z),
        special.jv(-3, z),
        special.jv(-2, z),
    ]
    np.testing.assert_allclose(results, expected, 1e-13)
