"""What the pages name exists: files, headings, findings, and the command's options."""

import itertools
import re
import shlex
import subprocess
from urllib.parse import unquote

import pytest
from pages import BUILD, PAGES, SOURCE, Page

TABLES = "".join(path.read_text() for path in SOURCE.glob("src/*/findings.def"))
FINDINGS = set(re.findall(r'"([a-z0-9-]+)"', TABLES))


@pytest.mark.parametrize("name", PAGES)
def test_links_resolve(name):
    page = PAGES[name]
    prose = re.sub(r"(`+).+?\1", "", page.prose)
    links = re.findall(r"\]\(([^)\s]+)", prose) + re.findall(r"^\[.+\]: (\S+)", prose, re.MULTILINE)
    for link in links:
        if not re.match(r"[a-z]+:", link):
            file, _, anchor = unquote(link).partition("#")
            target = page.path.parent / file if file else page.path
            assert target.exists(), link
            assert not anchor or anchor in Page(target).anchors(), link


def test_troubleshooting_names_real_findings():
    # The quoted messages have brackets of their own, as in [drm].
    prose = re.sub(r"(`+).+?\1", "", PAGES["docs/troubleshooting.md"].prose)
    named = set(re.findall(r"\[([a-z][a-z0-9-]+)\](?![(:])", prose))
    assert named and named <= FINDINGS
    assert dict(re.findall(r"^\[(.+)\]: findings.md#(.+)", prose, re.MULTILINE)) == {
        name: name for name in named
    }


# Where a command starts: at a prompt, after an operator or a launcher's options, or in a folder.
CALL = re.compile(r"(?:^|\$ |[|&;(] ?|=\S+ |sudo |run -n \d+ |bin/)anycl(?:\.exe)? ([^|&;<>)#]*)")


def calls_in(page):
    """The arguments of each call of anycl."""
    # `anycl deps` in a sentence is only the command's name.
    lines = [re.sub(r"^anycl \w+$", r"\g<0> --help", span) for span in page.spans()]
    for block in page.blocks_in("sh", "bash", "console", "bat", "powershell", "dockerfile"):
        for line in block.code.replace("\\\n", " ").splitlines():
            if block.language != "console" or re.match(r"(\$|\S*>) ", line):
                lines.append(re.sub(r"^(\S*>|RUN|CMD) ", "", line))
    # Brackets mark what is optional, and the one number is a placeholder.
    calls = (re.sub(r"[][]", "", call) for line in lines for call in CALL.findall(line))
    return [shlex.split(re.sub(r"\b(N|PID)\b", "1", call), posix=False) for call in calls]


def complaint(arguments):
    result = subprocess.run([BUILD / "bin/parse_only", *arguments], capture_output=True, text=True)
    assert result.returncode == 0 or result.stderr
    return result.stderr


@pytest.mark.parametrize("name", PAGES)
def test_command_lines_parse(name):
    commands = subprocess.check_output([BUILD / "bin/anycl", "--help"], text=True).split()
    for arguments in calls_in(PAGES[name]):
        assert not complaint(arguments), arguments
        assert arguments[0].startswith("-") or arguments[0] in commands
        for word, text in itertools.pairwise(arguments):
            if word in ("explain", "--explain") and re.fullmatch(r"[a-z][a-z0-9-]+", text):
                assert text in FINDINGS


def test_wrong_command_lines_would_be_noticed(tmp_path):
    (tmp_path / "page.md").write_text(
        "Try `anycl info [--every]`.\n```console\n$ A=1 anycl deps | less\nanycl says no\n```\n"
    )
    calls = calls_in(Page(tmp_path / "page.md"))
    assert calls == [["info", "--every"], ["deps"]]
    assert all(map(complaint, calls))
