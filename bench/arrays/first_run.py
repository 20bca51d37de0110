#!/usr/bin/env python3
"""Measures what the compiler adds to a small neural network, with cold caches and then warm.

    first_run.py [--runs N] [--steps N]

Each run is a new process, and all share one new cache folder. A run prints a JSON line with its
elapsed and CPU seconds, the programs that anycl built, and the binaries that PoCL compiled.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np


def train(steps: int) -> float:
    """Returns the accuracy of a network with one hidden layer, on ten noisy clusters."""
    import anycl
    import anycl.array

    queue = anycl.CommandQueue(anycl.create_some_context(interactive=False))
    rng = np.random.default_rng(0)

    def upload(values: Any) -> Any:
        return anycl.array.to_device(queue, values)

    def normal(*shape: int) -> Any:
        return rng.standard_normal(shape, dtype=np.float32)

    classes = rng.integers(0, 10, 512)
    x, labels = upload(normal(10, 32)[classes] + normal(512, 32)), upload(classes)
    targets = (labels[:, None] == upload(np.arange(10))).astype(np.float32)
    w1, b1 = upload(normal(32, 64)) * 0.1, anycl.array.zeros(queue, 64, np.float32)
    w2, b2 = upload(normal(64, 10)) * 0.1, anycl.array.zeros(queue, 10, np.float32)
    losses = []
    for step in range(steps):
        hidden = np.tanh(x @ w1 + b1)
        logits = hidden @ w2 + b2
        scores = np.exp(logits - logits.max(axis=1, keepdims=True))
        probabilities = scores / scores.sum(axis=1, keepdims=True)
        if step % 50 == 0:
            losses.append(float(-(targets * np.log(probabilities + 1e-9)).sum(axis=1).mean().get()))
        d_logits = (probabilities - targets) / len(x)
        d_hidden = (d_logits @ w2.T) * (1 - hidden**2)
        w2 -= 0.5 * (hidden.T @ d_logits)
        b2 -= 0.5 * d_logits.sum(axis=0)
        w1 -= 0.5 * (x.T @ d_hidden)
        b1 -= 0.5 * d_hidden.sum(axis=0)
    if not losses[-1] < losses[0]:
        raise AssertionError(f"the loss did not fall: {losses}")
    guesses = np.argmax(np.tanh(x @ w1 + b1) @ w2 + b2, axis=1)
    return float((guesses == labels).mean().get())


def measure(cache: Path, steps: int) -> dict[str, Any]:
    environment = {
        **os.environ,
        "POCL_CACHE_DIR": str(cache / "pocl"),
        "CUDA_CACHE_PATH": str(cache / "nvidia"),
        "XDG_CACHE_HOME": str(cache),
        "ANYCL_LOG": "1",
    }
    binaries_before = len(list(cache.rglob("*.so")))
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, __file__, "--steps", str(steps), "--train"]
    child = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    seconds, after = time.perf_counter() - start, os.times()
    if child.returncode != 0:
        sys.exit(child.stderr)
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return {
        "seconds": round(seconds, 2),
        "cpu_seconds": round(cpu, 2),
        "programs_built": child.stderr.count("building the program"),
        "programs_loaded": child.stderr.count("using the cached program"),
        "pocl_binaries": len(list(cache.rglob("*.so"))) - binaries_before,
        "accuracy": float(child.stdout),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--train", action="store_true", help="only train, in this process")
    options = parser.parse_args()
    if options.train:
        print(train(options.steps))
        return
    with tempfile.TemporaryDirectory() as cache:
        for run in range(1, options.runs + 1):
            print(json.dumps({"run": run, **measure(Path(cache), options.steps)}), flush=True)


if __name__ == "__main__":
    main()
