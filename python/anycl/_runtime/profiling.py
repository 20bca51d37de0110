"""The result of `anycl.profile()`. The recording and the table are those of `anycl trace`."""

from __future__ import annotations

import html
import json
import os
import time
from pathlib import Path
from typing import Any, Self

from anycl import _core
from anycl._runtime.timeline_picture import draw_timeline

#: A command that waits for a user event must not hold the program up for ever.
_LONGEST_WAIT_SECONDS = 10


class Profile:
    """Records the OpenCL calls of all threads while its `with` block runs."""

    def __init__(self) -> None:
        self._recording = _core.profiling.Recording()
        self._has_started = False
        self._has_ended = False

    def __enter__(self) -> Self:
        if self._has_started:
            raise RuntimeError("a profile records one block; call anycl.profile() for another")
        # Deferred work belongs to the code that asked for it, so it is enqueued at both ends.
        _core.profiling.flush_arrays()
        self._recording.start()
        self._has_started = True
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            _core.profiling.flush_arrays()
            # Short waits let Ctrl-C in.
            deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
            while not _core.profiling.await_commands(50) and time.monotonic() < deadline:
                pass
        finally:
            self._recording.stop()
            self._has_ended = True

    def _result(self) -> _core.profiling.Recording:
        if not self._has_ended:
            raise RuntimeError("a profile has its results once its `with` block has ended")
        return self._recording

    def to_dict(self) -> dict[str, Any]:
        """Returns the report, with the keys of `anycl trace --json`."""
        report: dict[str, Any] = json.loads(self._result().report_json())
        return report

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the timeline in the JSON that Perfetto and Chrome open."""
        Path(path).write_text(self._result().timeline_json(), encoding="ascii")

    def to_svg(self) -> str:
        """Returns a picture of the timeline."""
        return draw_timeline(json.loads(self._result().timeline_json())["traceEvents"])

    def __repr__(self) -> str:
        if not self._has_ended:
            return "<anycl profile, whose block has not ended>"
        return self._recording.table().rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>{self.to_svg() if self._has_ended else ''}"
