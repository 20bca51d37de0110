"""README.md and the pages of docs/, cut into prose and blocks of code."""

import os
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).absolute().parents[2]
BUILD = Path(os.environ.get("ANYCL_TEST_BUILD", SOURCE / "build/test")).absolute()

FENCED = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    language: str
    line: int
    code: str


class Page:
    def __init__(self, path):
        text = path.read_text(encoding="utf-8")
        self.path = path
        self.prose = FENCED.sub("", text)
        self.blocks = [
            Block(match[1], text.count("\n", 0, match.start(2)) + 1, textwrap.dedent(match[2]))
            for match in FENCED.finditer(text)
        ]

    def blocks_in(self, *languages):
        return [block for block in self.blocks if block.language in languages]

    def spans(self):
        """The code within its sentences and tables."""
        paragraphs = (part for part in self.prose.split("\n\n") if not part.startswith("    "))
        found = (span for part in paragraphs for span in re.findall(r"(?s)(`+)(.+?)\1", part))
        return [" ".join(code.replace("\\|", "|").split()) for _, code in found]

    def anchors(self):
        """As GitHub makes them of headings."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


PAGES = {
    str(path.relative_to(SOURCE)): Page(path)
    for path in [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
}


def pages_with(language):
    return [name for name, page in PAGES.items() if page.blocks_in(language)]
