"""Draws a timeline in Chrome's trace format as SVG, which a notebook shows without any script."""

from __future__ import annotations

import html
import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from anycl import _core

Event = dict[str, Any]

_WIDTH = 960
_MARGIN = 8
_TRACK_HEIGHT = 42
_BAR_HEIGHT = 20
_CHARACTER_WIDTH = 6.7
_MOST_TRACKS = 24
_KERNEL_COLOURS = ("#8ecae6", "#95d5b2", "#cdb4db", "#f7b2bd", "#a3bcf9", "#b5e48c", "#76c7c0")
_OTHER_COLOURS = {"transfer": "#ffc971", "call": "#d5d9de"}


@dataclass
class _Bar:
    left: float
    right: float
    #: The longest of the events that it stands for.
    event: Event
    count: int = 1


def _text(words: str) -> str:
    return html.escape(_core.printable(words))


def _duration(microseconds: float) -> str:
    for unit, size in (("s", 1e6), ("ms", 1e3)):
        if microseconds >= size:
            return f"{microseconds / size:.4g} {unit}"
    return f"{microseconds:.4g} us"


def _bars(events: list[Event], start: float, scale: float) -> list[_Bar]:
    """Merges the events within a pixel, so that the picture's size is bounded."""
    bars: list[_Bar] = []
    for event in sorted(events, key=lambda event: event["ts"]):
        left = _MARGIN + (event["ts"] - start) * scale
        right = left + event["dur"] * scale
        if bars and right - bars[-1].left < 1:
            bars[-1].count += 1
            bars[-1].event = max(bars[-1].event, event, key=lambda event: event["dur"])
        else:
            bars.append(_Bar(left, right, event))
    return bars


def _draw_bar(bar: _Bar, top: int) -> Iterator[str]:
    name, width = bar.event["name"], max(bar.right - bar.left, 1)
    own_colour = _KERNEL_COLOURS[zlib.crc32(name.encode()) % len(_KERNEL_COLOURS)]
    others = f", and {bar.count - 1} more" if bar.count > 1 else ""
    yield (
        f'<rect x="{bar.left:.1f}" y="{top}" width="{width:.1f}" height="{_BAR_HEIGHT}" '
        f'fill="{_OTHER_COLOURS.get(bar.event["cat"], own_colour)}" stroke="#555" '
        f'stroke-width="0.3"><title>{_text(name)}: {_duration(bar.event["dur"])}{others}</title>'
        "</rect>"
    )
    room = int((width - 4) / _CHARACTER_WIDTH)
    if room >= 4:
        label = name if len(name) <= room else name[: room - 1] + "…"
        yield f'<text x="{bar.left + 2:.1f}" y="{top + 14}">{_text(label)}</text>'


def _draw_axis(span: float, scale: float, bottom: int) -> Iterator[str]:
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 10)
    for tick in range(math.ceil(span * 0.94 / step)):
        x = _MARGIN + tick * step * scale
        yield f'<path d="M{x:.1f} 0V{bottom + 14}" stroke="#e4e4e4"/>'
        yield f'<text x="{x + 3:.1f}" y="{bottom + 12}" fill="#666">{_duration(tick * step)}</text>'


def draw_timeline(events: list[Event]) -> str:
    """Returns a picture with a row for each thread and queue, and a tooltip on each bar."""
    names = {
        e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name" and e["ph"] == "M"
    }
    spans = [event for event in events if event["ph"] == "X"]
    start = min((event["ts"] for event in spans), default=0.0)
    span = max([event["ts"] + event["dur"] - start for event in spans] + [1.0])
    scale = (_WIDTH - 2 * _MARGIN) / span
    tracks = sorted(names)[-_MOST_TRACKS:]
    bottom = len(tracks) * _TRACK_HEIGHT + _MARGIN

    parts = list(_draw_axis(span, scale, bottom))
    for row, track in enumerate(tracks):
        top = row * _TRACK_HEIGHT + 20
        parts.append(
            f'<text x="{_MARGIN}" y="{top - 5}" font-weight="bold">{_text(names[track])}</text>'
        )
        for bar in _bars([event for event in spans if event["tid"] == track], start, scale):
            parts += _draw_bar(bar, top)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 18}" '
        f'width="{_WIDTH}" font-family="monospace" font-size="11" style="max-width:100%">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
