"""The `anycl` command, which the package carries."""

from __future__ import annotations

import os
import signal
import sys

PATH = os.path.join(os.path.dirname(__file__), "anycl", "anycl-command")


def main() -> None:
    """Becomes the command. pip makes `bin/anycl` of this."""
    # Python ignores these, and the programs that `anycl run` starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PATH, ["anycl", *sys.argv[1:]])
