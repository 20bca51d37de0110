import copy

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla
from anycl import clrandom, cltypes
from anycl.clrandom import PhiloxGenerator, ThreefryGenerator


def draw(queue, generator):
    return generator.uniform(queue, 4, np.float32).get().tolist()


@pytest.mark.parametrize(
    ("kind", "published"),
    [
        (PhiloxGenerator, [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]),
        (ThreefryGenerator, [0x2A881696, 0x57012287, 0xF6C7446E, 0xA16A6732]),
    ],
)
def test_key_and_counter_reach_the_cipher(queue, kind, published):
    generator = kind(queue.context, key=[-1] * kind.key_length, counter=[2**32 - 1] * 4)
    assert draw(queue, generator) == [(word >> 8) / 2**24 for word in published]
    assert generator.counter == [0, 0, 0, 0]


def test_only_equal_seeds_give_equal_numbers(queue):
    def draws(seeds, **keywords):
        return [draw(queue, PhiloxGenerator(queue.context, seed=s, **keywords)) for s in seeds]

    seeds = [0, 1, -1, 2**32, 2**64, "text"]
    assert draws(seeds) == draws(seeds)
    assert draws([np.int64(1)]) == draws([1])
    assert len(set(map(tuple, draws([*seeds, None, None]) + draws([1, 2], key=[5])))) == 10


def test_a_stream_can_be_resumed(queue):
    generator = ThreefryGenerator(queue.context)
    draw(queue, generator)
    twin, counter = copy.copy(generator), generator.counter
    expected = draw(queue, generator)
    generator.counter = counter
    assert draw(queue, twin) == draw(queue, generator) == expected


def test_integer_bounds_may_be_real_or_span_the_type(queue):
    generator = PhiloxGenerator(queue.context, seed=1)
    assert set(generator.uniform(queue, 200, np.int32, a=-1.5, b=2.0).get()) == {-1, 0, 1}
    assert set(generator.uniform(queue, 200, bool, b=2).get()) == {False, True}
    top = generator.uniform(queue, 200, np.uint64, a=2**64 - 2, b=2**64).get()
    assert set(top.tolist()) == {2**64 - 2, 2**64 - 1}


def test_vectors_get_a_number_in_each_lane(queue):
    vectors = PhiloxGenerator(None, seed=2).normal(queue, 5, cltypes.float4, mu=3, sigma=2)
    lanes = PhiloxGenerator(None, seed=2).normal(queue, 20, np.float32, mu=3, sigma=2)
    np.testing.assert_array_equal(vectors.get().view(np.float32), lanes.get())


def test_a_fill_gives_its_event_and_takes_a_queue(queue):
    array = clrandom.rand(queue, (3, 5), np.float32, a=4, b=7)
    assert len(array.events) == 1
    assert array.get().min() >= 4
    event = PhiloxGenerator(None).fill_uniform(array.with_queue(None), -2, -1, queue)
    assert event.command_queue == queue
    assert array.get().max() < -1
    assert isinstance(PhiloxGenerator(None).fill_normal(cla.empty(queue, 0, "f")), cl.Event)


def test_bad_requests_name_their_cause(queue):
    with pytest.raises(ValueError, match="key is up to 2 integers of 32 bits"):
        PhiloxGenerator(None, key=[1, 2, 3])
    with pytest.raises(OverflowError, match="int8 cannot hold"):
        clrandom.rand(queue, 1, np.int8, b=1000)
    with pytest.raises(TypeError, match="cannot be filled"):
        clrandom.rand(queue, 1, [("x", "f4"), ("y", "i4")])
