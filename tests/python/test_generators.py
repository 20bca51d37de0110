"""The interface of anycl.numpy.random: seeds, states, arguments, errors, vectors and choices."""

import copy
import inspect
import itertools
import pickle

import numpy
import pytest
from comparing import IS_LONG, large_unless_simulated, lines, on, split_error
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import anycl as cl
import anycl.numpy as np
from anycl.numpy import random

SIGNIFICANCE = 1e-4
COUNT = large_unless_simulated(24_000, 600)
long = pytest.mark.skipif(not IS_LONG, reason="it builds several kernels")


@pytest.fixture(autouse=True)
def on_the_device_under_test(queue):
    with np.default_device(queue), np.host_copies("raise"):
        yield


@pytest.fixture
def rng():
    return random.default_rng(2026)


def assert_counts_fit(values, probabilities):
    counts = numpy.bincount(values.ravel(), minlength=len(probabilities))
    assert stats.chisquare(counts, numpy.multiply(probabilities, values.size)).pvalue > SIGNIFICANCE


@pytest.mark.parametrize("name", ["Generator", "RandomState"])
def test_every_method_has_numpys_parameters(name):
    ours, numpys = getattr(random, name), getattr(numpy.random, name)
    for method in {each for each in dir(numpys) if each[0] != "_"} - {"bit_generator"}:
        assert inspect.isfunction(getattr(ours, method)), method
        try:
            expected = inspect.signature(getattr(numpys, method)).parameters.values()
        except ValueError:  # Older NumPy does not describe its compiled methods.
            continue
        got = inspect.signature(getattr(ours, method)).parameters.values()
        assert [(p.name, p.kind, p.default) for p in got] == [
            (p.name, p.kind, p.default) for p in expected
        ]
    assert sorted(random.__all__) == sorted(numpy.random.__all__)


@pytest.mark.short
def test_a_seed_gives_the_same_numbers_on_every_device():
    """The expected numbers come from the cipher's definition, computed on the host."""
    words = [int(each * 2**32) for each in numpy.random.default_rng(7).random(4)]
    key, blocks = [words[1], words[0]], [[i, 0, words[3], words[2]] for i in range(5)]
    for _ in range(10):
        products = [
            divmod(0xCD9E8D57 * c, 2**32) + divmod(0xD2511F53 * a, 2**32) for a, _, c, _ in blocks
        ]
        blocks = [
            [p ^ b ^ key[0], q, r ^ d ^ key[1], s]
            for (_, b, _, d), (p, q, r, s) in zip(blocks, products, strict=True)
        ]
        key = [(key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32]
    bits = [a | b << 32 | c << 64 | d << 96 for a, b, c, d in blocks]
    integers = random.default_rng(7).integers(-3, 10**15, 5).tolist()
    assert integers == [(each * (10**15 + 3) >> 128) - 3 for each in bits]
    fractions = [(each >> shift) % 2**64 / 2**64 for each in bits for shift in (0, 64)]
    assert_allclose(random.default_rng(7).random(10).get(), fractions, 2e-7)
    radii, angles = (
        numpy.sqrt(-2 * numpy.log(fractions[::2])),
        2 * np.pi * numpy.array(fractions[1::2]),
    )
    normals = (radii * [numpy.cos(angles), numpy.sin(angles)]).T
    assert_allclose(random.default_rng(7).normal(size=(5, 2)).get(), normals, atol=3e-6)


def test_an_element_depends_only_on_its_index():
    many = random.default_rng(1).standard_gamma(0.5, (COUNT // 100, 100), np.float32).get()
    few = random.default_rng(1).standard_gamma(0.5, 70, np.float32).get()
    assert_array_equal(few, many[0, :70])


def test_successive_draws_and_children_are_independent(rng):
    draws = [each.random(COUNT).get() for each in (rng, rng, *rng.spawn(2))]
    correlations = numpy.corrcoef(draws) - numpy.eye(4)
    assert abs(correlations).max() < 4.5 / COUNT**0.5


def test_every_kind_of_seed():
    def first(seed):
        return random.default_rng(seed).random(2).tolist()

    same = [5, numpy.int8(5), np.asarray(5), random.SeedSequence(5), random.PCG64(5)]
    same += [numpy.random.default_rng(5), random.default_rng(5)]
    assert all(first(seed) == first(5) for seed in same)
    others = [5, 5 + 2**200, [5, 1], None, None, random.MT19937(5), random.Philox(5)]
    assert len({first(seed)[0] for seed in others}) == len(others)
    with pytest.raises(ValueError):
        random.default_rng(-1)


@pytest.mark.parametrize("make", [random.default_rng, random.RandomState])
def test_a_copy_goes_on_with_the_same_numbers(make):
    original = make(3)
    original.normal()
    twins = [original, copy.deepcopy(original), pickle.loads(pickle.dumps(original))]
    assert len({(each.normal(), *each.random(2).tolist()) for each in twins}) == 1


def test_the_global_state_is_seeded_and_restored():
    random.seed(4)
    state = random.get_state()
    first = random.rand(2, 3).tolist(), random.randn(), numpy.random.rand()
    assert random.rand(2, 3).tolist() != first[0]
    random.set_state(state)
    assert (random.rand(2, 3).tolist(), random.randn(), numpy.random.rand()) == first
    assert random.RandomState(4).rand(2, 3).tolist() == first[0]


def test_results_go_to_the_parameters_or_to_the_generators_device(queue):
    other = cl.CommandQueue(queue.context)
    rng = random.default_rng(1, device=other)
    assert rng.random(2).device == rng.spawn(1)[0].random(2).device == other
    assert copy.deepcopy(rng).random(2).device == other
    assert rng.normal(np.zeros(2)).device == random.default_rng().random(2).device == queue


#: `r` is a Generator, `s` a RandomState, and `a()` puts an array on the device, or for NumPy leaves
#: it on the host. Both libraries must give the same class, shape and dtype, or the same error.
CALLS = """
    r.random()
    r.random(None, "f4")
    r.normal(1, numpy.float32(2))
    r.poisson(numpy.array(3))
    r.integers(5)
    r.integers(1, 5, dtype="u1")
    r.choice(5)
    r.choice([1.5, 2.5], p=[0.5, 0.5])
    r.choice(["x", "y"], 3)
    r.permutation(["x", "y"])
    r.bytes(3)
    s.rand()
    s.randint(3)
    s.uniform(3, 1)
    s.rand(2, 0)
    s.randn(2, 3)
    r.random((2, 3), out=a(numpy.empty((2, 3), "f4")), dtype="f4")
    r.integers(3, 3, 0)
    r.random(3, "f2") -> TypeError
    r.random(-1) -> ValueError
    r.random(2.0) -> TypeError
    r.random(2, "f4", a(numpy.empty(3, "f4"))) -> ValueError
    r.random(dtype="f4", out=a(numpy.empty(3, "i4"))) -> TypeError
    r.normal(0, -1, 2) -> ValueError
    r.normal(1j, 1, 2) -> TypeError
    r.normal(a([1, 2, 3]), 1, 2) -> ValueError
    r.normal(a([[1], [2]]), 1, 2) -> ValueError
    r.uniform(1, 0, 2) -> ValueError
    r.uniform(0, numpy.inf, 2) -> OverflowError
    r.beta(0, 1, 2) -> ValueError
    r.gamma(-1, 1, 2) -> ValueError
    r.triangular(0, 2, 1, 2) -> ValueError
    r.triangular(1, 1, 1, 2) -> ValueError
    r.poisson(1e19, 2) -> ValueError
    r.poisson(numpy.nan, 2) -> ValueError
    r.binomial(-1, 0.5, 2) -> ValueError
    r.binomial(1, 1.5, 2) -> ValueError
    r.binomial(a([1.5]), 0.5) -> TypeError
    r.negative_binomial(1, 1e-19, 2) -> ValueError
    r.geometric(0, 2) -> ValueError
    r.logseries(1, 2) -> ValueError
    r.zipf(1, 2) -> ValueError
    r.hypergeometric(2, 2, 5, 2) -> ValueError
    r.hypergeometric(10**9, 2, 5, 2) -> ValueError
    r.integers(0, size=2) -> ValueError
    r.integers(0, 257, 2, "u1") -> ValueError
    r.integers(0, 256, 2, "u1", True) -> ValueError
    r.integers(-1, 2, 2, "u8") -> ValueError
    r.integers(0, 2**64, 2) -> ValueError
    r.integers(0, 3, 2, bool) -> ValueError
    r.integers(0, 3, 2, float) -> TypeError
    r.choice(0, 1) -> ValueError
    r.choice(2.5, 1) -> ValueError
    r.choice(3, 4, False) -> ValueError
    r.choice(3, 2, p=[0.5, 0.5]) -> ValueError
    s.choice(a([[1, 2]]), 1) -> ValueError
    r.multivariate_normal([0, 0], [[1]]) -> ValueError
    r.multivariate_normal([0, 0], [[1, 2], [2, 1]], check_valid="raise") -> ValueError
    r.permutation(a([1, 2]), axis=1) -> IndexError
    r.shuffle(a(1)) -> TypeError
"""
LONG_CALLS = """
    r.normal(a([[1], [2]]), [1, numpy.nan, 3])
    r.normal(a([1, 2]), size=(3, 2))
    r.normal([], 1)
    r.standard_gamma(a([1, 2]), dtype="f4", out=a(numpy.empty((3, 2), "f4")))
    r.standard_exponential(3, "f4", "inv")
    r.binomial(a([3, 4]), 0.5)
    r.weibull(a([0, 2]))
    r.hypergeometric(5, 6, a([3, 11]))
    r.integers(a([1.5, 2]), [[4], [5]])
    s.uniform(a([3, 1]), 2)
    s.tomaxint(2)
    r.choice(a([[1, 2, 3]]), (4, 2), axis=-1)
    r.choice([[1, 2, 3]])
    r.choice(3, p=a([0.5, 0.25, 0.25]))
    r.choice([], 0)
    r.choice(3, 0, False)
    r.permutation(0)
    r.permutation(range(3))
    r.permuted(a([[1, 2, 3]]), axis=0)
    r.permuted(numpy.empty((0, 2000), "f4"), axis=1)
    r.multinomial([[3], [4]], [[0.5, 0.5], [1, 0], [0, 1]])
    r.multinomial(3, [1], 2)
    r.multinomial(3, [0.5, 0.5], 0)
    r.multivariate_hypergeometric([], 0, 2)
    r.multivariate_normal([0, 0], [[1, 0], [0, 1]])
    r.dirichlet([0, 0], (1, 2))
    r.normal(0, a([1, numpy.nan, -1])) -> ValueError
    r.uniform(a([0, numpy.nan]), 1) -> OverflowError
    r.binomial(3, a([0.5, numpy.nan])) -> ValueError
    r.hypergeometric(5, 6, a([3, 12])) -> ValueError
    r.integers(a([1, 4]), 4) -> ValueError
    r.integers(0, a([1, 257]), dtype="u1") -> ValueError
    r.integers(a([-1]), a(numpy.uint64([2**63 + 1]))) -> ValueError
    r.choice(2, 1, p=[0.5, 0.4]) -> ValueError
    r.choice(2, 1, p=[1.5, -0.5]) -> ValueError
    r.choice(2, 2, False, [1, 0]) -> ValueError
    r.multinomial(3, [0.7, 0.7, 0]) -> ValueError
    r.multinomial(3, []) -> ValueError
    r.multivariate_hypergeometric([1, 2], 4) -> ValueError
    r.dirichlet([1, -1]) -> ValueError
    r.dirichlet([[1, 1]]) -> ValueError
"""


@pytest.mark.parametrize("case", lines(CALLS + LONG_CALLS * IS_LONG))
def test_a_call_ends_as_in_numpy(queue, case):
    code, error = split_error(case)

    def run(xp, module):
        generators = {"r": module.default_rng(1), "s": module.RandomState(1)}
        return eval(code, {"numpy": numpy, "a": xp.asarray, **generators})

    if error:
        for library in (numpy, numpy.random), (np, random):
            with pytest.raises(error):
                run(*library)
        return
    expected, got = run(numpy, numpy.random), run(np, random)
    if isinstance(expected, numpy.ndarray) and expected.dtype.kind != "U":
        assert isinstance(got, np.ndarray)
        assert (got.shape, got.dtype) == (expected.shape, on(queue.device, expected.dtype))
    else:
        assert (type(got), numpy.shape(got)) == (type(expected), numpy.shape(expected))


@pytest.mark.parametrize("dtype", "i8 u8 ? i1 u1 i2 u2 i4 u4".split()[: None if IS_LONG else 2])
def test_integers_span_the_whole_type(rng, dtype):
    least, most = (0, 1) if dtype == "?" else (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max)
    for arguments in (most + 1, COUNT, dtype), (most, COUNT, dtype, True):
        values = rng.integers(least, *arguments).get()
        assert values.dtype == dtype
        bins = min(most - least + 1, 16)
        shares = [(each - least) * bins // (most - least + 1) for each in values.tolist()]
        assert_counts_fit(numpy.array(shares), [1 / bins] * bins)


def test_integers_are_not_biased_by_a_range_that_does_not_divide_the_types(rng):
    values = rng.integers(3 * 2**62, size=COUNT, dtype=np.uint64).get()
    assert_counts_fit((values % 3).astype(int), [1 / 3] * 3)
    assert_counts_fit((values >> 62).astype(int), [1 / 3] * 3)


@long
def test_each_element_has_its_own_parameters(rng):
    means = numpy.asfortranarray([[0.5, 30], [400, 2]])
    for draws, variances in [
        (rng.poisson(means, (COUNT, 2, 2)), means),
        (rng.gamma(np.asarray(means), 1, (COUNT, 2, 2)), means),
        (rng.normal(means, means[::-1], (COUNT, 2, 2)), means[::-1] ** 2),
        (rng.binomial((means * 2).astype(int), 0.5, (COUNT, 2, 2)), means / 2),
        (
            rng.integers(0, (means * 2).astype(int), (COUNT, 2, 2), endpoint=True),
            means * (means + 1) / 3,
        ),
    ]:
        assert (abs(draws.get().mean(0, float) - means) < 4.5 * (variances / COUNT) ** 0.5).all()


@long
def test_vectors_have_their_means_and_covariances(rng):
    def assert_moments(draws, mean, cov):
        values, deviations = draws.get().astype(float), numpy.sqrt(numpy.diag(cov))
        assert (abs(values.mean(0) - mean) <= 4.5 * deviations / COUNT**0.5).all()
        limits = 10 * numpy.outer(deviations, deviations) / COUNT**0.5
        assert (abs(numpy.cov(values.T) - cov) <= limits).all()

    p = numpy.array([0.1, 0, 0.45, 0.2, 0.25, 0])
    of_one = numpy.diag(p) - numpy.outer(p, p)
    for n in 7, 10**8:
        counts = rng.multinomial(n, p, COUNT)
        assert (counts.get().sum(1) == n).all()
        assert_moments(counts, n * p, n * of_one)
    assert_moments(rng.multinomial(10, [0.5, 0], COUNT), [5, 5], [[2.5, -2.5], [-2.5, 2.5]])
    urn = rng.multivariate_hypergeometric([2, 0, 9, 4, 5, 0], 8, COUNT)
    assert_moments(urn, 8 * p, 8 * 12 / 19 * of_one)
    for total in 0.5, 30:
        assert_moments(rng.dirichlet(total * p, COUNT), p, of_one / (total + 1))
    cov = numpy.array([[4, 1.9, 0], [1.9, 1, -0.2], [0, -0.2, 9]])
    for method in "svd", "eigh", "cholesky":
        assert_moments(
            rng.multivariate_normal([1, 2, 3], np.asarray(cov), COUNT, method=method),
            [1, 2, 3],
            cov,
        )
    with pytest.warns(RuntimeWarning, match="positive-semidefinite"):
        rng.multivariate_normal([0, 0], [[1, 2], [2, 1]])


@pytest.mark.parametrize("length", [1025, 4096, 1, 1024, 70_001][: None if IS_LONG else 2])
def test_a_permutation_has_each_number_once(rng, length):
    assert_array_equal(numpy.sort(rng.permutation(length).get()), range(length))


@long
def test_short_permutations_are_equally_likely(rng):
    rows = rng.permuted(np.broadcast_to(np.arange(4)[:, None], (4, COUNT)), axis=0).get().T
    numbers = {order: i for i, order in enumerate(itertools.permutations(range(4)))}
    assert_counts_fit(numpy.array([numbers[tuple(row)] for row in rows.tolist()]), [1 / 24] * 24)


@long
@pytest.mark.parametrize("length", [1100, 2048])
def test_long_permutations_look_random(rng, length):
    count = COUNT // 60
    rows = rng.permuted(np.broadcast_to(np.arange(length), (count, length)), axis=1).get()
    assert_counts_fit((rows - numpy.arange(length)) % length, [1 / length] * length)
    for lag in 1, 64:
        steps = (rows[:, lag:] - rows[:, :-lag]) % length
        assert_counts_fit(steps - 1, [1 / (length - 1)] * (length - 1))
    inversions = [numpy.triu(row[:, None] > row).sum() for row in rows[:40]]
    assert len({each % 2 for each in inversions}) == 2


def test_a_few_of_very_many_are_chosen_without_replacement(rng):
    chosen = rng.choice(2**62 + 1, COUNT, replace=False).get()
    assert len(set(chosen.tolist())) == COUNT
    assert_counts_fit(chosen >> 59, [1 / 8] * 8)


@long
def test_choices_follow_their_probabilities(rng):
    p = numpy.array([0, 0.5, 0.125, 0, 0.375, 0])
    chosen = rng.choice(np.asarray([9, 0, 1, 9, 2, 9]), COUNT, p=p).get()
    assert_counts_fit(chosen, p[p > 0])
    pairs = numpy.array([rng.choice(6, 2, False, p).get() for _ in range(COUNT // 60)])
    orders = list(itertools.permutations([1, 2, 4], 2))
    numbers = numpy.array([orders.index(tuple(pair)) for pair in pairs])
    assert_counts_fit(numbers, [p[a] * p[b] / (1 - p[a]) for a, b in orders])


@long
def test_shuffling_is_in_place_and_keeps_slices_whole(rng):
    host = numpy.arange(60).reshape(3, 20)
    table = np.asarray(host)
    rng.shuffle(table[:2], axis=1)
    order = table.get()[0]
    assert sorted(order) == list(range(20)) != list(order)
    assert_array_equal(table.get(), [order, order + 20, host[2]])
    assert rng.permuted(table, out=table) is table
    assert sorted(table.get().flat) == list(range(60))
    table.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        random.shuffle(table)


def test_a_list_is_shuffled_on_the_host(rng):
    for shuffle in rng.shuffle, random.RandomState(1).shuffle:
        letters = list("abcdefghijklmnop")
        shuffle(letters)
        assert sorted(letters) == list("abcdefghijklmnop") != letters
