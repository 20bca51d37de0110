"""Starts the `anycl` command, whose executable the package carries."""

from __future__ import annotations

import os
import signal
import subprocess
import sys

from anycl._runtime import PACKAGE_FOLDER

_NAME = "anycl-command.exe" if sys.platform == "win32" else "anycl-command"
PATH = os.path.join(PACKAGE_FOLDER, "anycl", _NAME)


def main() -> None:
    """Replaces this process with the command. It is the entry point of pip's `bin/anycl`."""
    if sys.platform == "win32":
        # Here execv() returns to the shell at once. The command gets Ctrl-C too, and handles it.
        signal.signal(signal.SIGINT, lambda *_: None)
        status = subprocess.call([PATH, *sys.argv[1:]])
        # A crash's status does not fit the signed number that sys.exit() passes on.
        sys.exit(status - (status >> 31 << 32))
    # Python ignores these signals, and the programs that `anycl run` starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PATH, ["anycl", *sys.argv[1:]])
