"""Prints, as measure.py does, the start-up times of a new process with warm caches."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from statistics import median

CHILD = """
import json, time, numpy as np
times = {}
def timed(name, call):
    start = time.perf_counter()
    call()
    times[name] = time.perf_counter() - start
timed("import", lambda: exec("import PACKAGE as cl, PACKAGE.array as cla", globals()))
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
a, counts = (cla.to_device(queue, np.ones(256, dtype)) for dtype in (np.float32, np.int32))
timed("first a + b", lambda: (a + a).get())
timed("first sum", lambda: cla.sum(a).get())
timed("first cumsum", lambda: cla.cumsum(counts).get())
print(json.dumps(times))
"""


def main(package: str) -> None:
    command = [sys.executable, "-c", CHILD.replace("PACKAGE", package)]
    # An installed package has its bytecode.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    warm = [json.loads(subprocess.check_output(command, env=environment)) for _ in range(6)][1:]
    figures = {
        name: {"seconds": median(run[name] for run in warm), "bytes": None} for name in warm[0]
    }
    print(json.dumps({"device": "", "figures": figures}))


if __name__ == "__main__":
    main(sys.argv[1])
