"""examples/nonce-search, judged by hashlib."""

import hashlib
import os
import random
import re
import signal
import subprocess

import pytest
from conftest import BUILD

PROGRAM = BUILD / "bin/nonce-search"
FOUND, NOT_FOUND, BAD_INPUT, FAILED, INTERRUPTED = 0, 1, 2, 3, 130
END = 2**32

#: By height, Bitcoin's headers and the hashes that they are known by.
BLOCKS = {
    0: (
        "01000000000000000000000000000000000000000000000000000000000000000000000"
        "03ba3edfd7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a29ab5f49ffff001d1dac2b7c",
        "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f",
    ),
    1: (
        "010000006fe28c0ab6f1b372c1a6a246ae63f74f931e8365e15a089c68d619000000000"
        "0982051fd1e4ba744bbbe680e1fee14677ba1a3c3540bf7b1cdb606e857233e0e61bc6649ffff001d01e36299",
        "00000000839a8e6886ab5951d76f411475428afc90947ee320161bbf18eb6048",
    ),
    100_000: (
        "0100000050120119172a610421a6c3011dd330d9df07b63616c2cc1f1cd002000000000"
        "06657a9252aacd5c0b2940996ecff952228c3067cc38d4885efb5a4ac4247e9f337221b4d4c86041b0f2b5710",
        "000000000003ba27aa200b1cecaad478d2b00432346c3f1f3986da1afd33e506",
    ),
    125_552: (
        "0100000081cd02ab7e569e8bcd9317e2fe99f2de44d49ab2b8851ba4a30800000000000"
        "0e320b6c2fffc8d750423db8b1eb942ae710e951ed797f7affc8892b0f1fc122bc7f5d74df2b9441a42a14695",
        "00000000000000001e8d6829a8a21adc5d38d0a473b144b6765798e61f98bd1d",
    ),
}
GENESIS, GENESIS_NONCE = BLOCKS[0][0], 2083236893

ONE_DRIVER = {
    "pocl": {"OCL_ICD_VENDORS": "libpocl.so.2"},
    "clover": {"OCL_ICD_VENDORS": "libMesaOpenCL.so.1", "LP_CL": "1"},
}

each_kernel = pytest.mark.parametrize("kernel", [(), ("--vectors",)], ids=["scalar", "uint2"])


def hash_of(header, nonce):
    message = bytes.fromhex(header)[:76] + nonce.to_bytes(4, "little")
    return int.from_bytes(hashlib.sha256(hashlib.sha256(message).digest()).digest(), "little")


def with_target(header, compact):
    return header[:144] + compact.to_bytes(4, "little").hex() + header[152:]


def search(*arguments, device="pocl", **variables):
    return subprocess.run(
        [PROGRAM, "-d", device, *map(str, arguments)],
        env=os.environ | ONE_DRIVER.get(device, {}) | variables,
        capture_output=True,
        text=True,
        timeout=120,
    )


def outcome(header, first, count, *more, **keywords):
    result = search("--header", header, "--from", first, "--count", count, *more, **keywords)
    assert result.returncode == (FOUND if result.stdout else NOT_FOUND), result.stderr
    return int(result.stdout) if result.stdout else None


@each_kernel
@pytest.mark.parametrize(
    ("device", "height"), [*(("pocl", height) for height in BLOCKS), ("clover", 0)]
)
def test_the_search_recovers_a_blocks_nonce(device, height, kernel):
    header, known_hash = BLOCKS[height]
    nonce = int.from_bytes(bytes.fromhex(header[152:]), "little")
    assert hash_of(header, nonce) == int(known_hash, 16)
    blank = header[:152] + "00000000"
    first = nonce - 5001 - height % 2
    result = search("--header", blank, "--from", first, "--count", 10_007, *kernel, device=device)
    assert (result.returncode, result.stdout) == (FOUND, f"{nonce}\n"), result.stderr
    assert known_hash in result.stderr
    assert "MH/s" in result.stderr


@each_kernel
def test_the_range_is_kept_to_the_nonce(kernel):
    assert outcome(GENESIS, GENESIS_NONCE, 1, *kernel) == GENESIS_NONCE
    assert outcome(GENESIS, GENESIS_NONCE - 301, 301, *kernel) is None
    assert outcome(GENESIS, GENESIS_NONCE + 1, 301, *kernel) is None


@each_kernel
def test_the_last_nonce_counts_and_none_follows_it(kernel):
    headers = (with_target(f"{version:08x}{GENESIS[8:]}", 0x21008000) for version in range(999))

    def header_where(*hits):
        nonces = (END - 3, END - 2, END - 1, 0)
        return next(h for h in headers if hits == tuple(hash_of(h, n) <= 2**255 for n in nonces))

    assert outcome(header_where(0, 0, 1, 0), END - 3, 1000, *kernel) == END - 1
    assert outcome(header_where(0, 0, 0, 1), END - 3, END, *kernel) is None


@pytest.mark.parametrize("more", [(), ("--vectors",), ("--vectors", "-w", 3)])
def test_the_lowest_hit_is_that_of_a_search_on_the_host(more):
    choose = random.Random(len(more))
    for _ in range(6):
        length, digits = choose.choice([31, 32, 32]), choose.getrandbits(choose.randint(17, 23)) | 1
        header = with_target(choose.randbytes(80).hex(), length << 24 | digits)
        first, count = choose.randrange(END - 3000), choose.randrange(1, 3000)
        target = digits * 256 ** (length - 3)
        hits = (n for n in range(first, first + count) if hash_of(header, n) <= target)
        assert outcome(header, first, count, *more) == next(hits, None), (header, first, count)


def test_input_may_be_written_in_many_ways():
    pasted = " 0X" + " ".join(re.findall("..", GENESIS.upper())) + "\r\n"
    result = search(f"--header={pasted}", f"--from= {GENESIS_NONCE:#x}", "--count=09", "-w256")
    assert result.stdout == f"{GENESIS_NONCE}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--header", GENESIS[2:]), "this has 158 digits"),
        (("--header", GENESIS + "0"), "this has 161 digits"),
        (("--header", "01g" + GENESIS[3:]), "digit 3 of the header is 'g'"),
        (("--header", "é" + GENESIS), "the byte 0xc3"),
        (("--header", with_target(GENESIS, 0x1D000000)), "is zero"),
        (("--header", with_target(GENESIS, 0x0100FFFF)), "is zero"),
        (("--header", with_target(GENESIS, 0x1D80FFFF)), "0x1d80ffff at byte 72, is negative"),
        (("--header", with_target(GENESIS, 0x21010000)), "overflows"),
        (("--header", with_target(GENESIS, 0xFF000001)), "overflows"),
        (("--from", END), "--from takes a whole number from 0 to 4294967295"),
        (("--from", -1), "but got '-1'"),
        (("--count", 0), "--count takes"),
        (("--count", "1e6"), "--count takes"),
        (("--count",), "--count needs a value"),
        (("-w", 0), "-w takes"),
        (("-w", 2**31), "is too large"),
        (("-d", "cpu:99"), "-d cpu:99 selects no device; the devices are 0"),
        (("--vectors=\x1b[2J",), "unexpected argument '--vectors=?[2J'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    result = search("--header", GENESIS, "--count", 1, *arguments)
    assert (result.returncode, result.stdout) == (BAD_INPUT, "")
    assert message in result.stderr


def test_a_machine_without_a_device_is_a_failure(machine):
    result = search("--header", GENESIS, device="", OCL_ICD_VENDORS=str(machine.vendors))
    assert result.returncode == FAILED
    assert "anycl doctor" in result.stderr


def test_a_long_search_shows_progress_and_says_how_to_go_on_after_ctrl_c():
    command = [PROGRAM, "-d", "pocl", "--header", with_target(GENESIS, 0x03000001)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        progress = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert re.match(r"[\d.]+% at [\d.]+ MH/s", progress)
    assert process.returncode == INTERRUPTED
    first, count = map(int, re.search(r"--from (\d+) --count (\d+)", rest).groups())
    assert first > 0
    assert first + count == END
