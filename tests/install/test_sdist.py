import email
import sys
import tarfile

import pytest
from routes import PACKAGES, SOURCE, copy_of_source, run, the, tracked_files

LITTER = [
    "build/test/CMakeCache.txt",
    "cmake-build-debug/CMakeCache.txt",
    "dist/anycl-0.0.1.tar.gz",
    "venv/bin/python",
    ".env",
    "facts.json",
    "python/anycl/__pycache__/version.cpython-311.pyc",
    "python/anycl/_core.so",
    "tests/python/.pytest_cache/README.md",
    "src/cli/main.cpp.orig",
    "src/cli/main.cpp~",
]


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    """Its files, by name."""
    folder = PACKAGES
    if not folder:
        folder = copy_of_source(tmp_path_factory.mktemp("a checkout"))
        for name in LITTER:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
        run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "-x", "-o.", cwd=folder)
    with tarfile.open(the(folder, "anycl-*.*.?.tar.gz")) as archive:
        return {
            member.name.partition("/")[2]: archive.extractfile(member).read() for member in archive
        }


def test_it_has_the_whole_project_and_nothing_else(sdist):
    project = {name for name in tracked_files() if not name.startswith((".ci/", ".github/"))}
    assert sdist.keys() == project | {"PKG-INFO"}


def test_its_metadata(sdist):
    metadata = email.message_from_string(sdist["PKG-INFO"].decode())
    assert f"VERSION {metadata['Version']}\n" in (SOURCE / "CMakeLists.txt").read_text()
    assert f"version: {metadata['Version']}\n" in sdist["packaging/conda/recipe.yaml"].decode()
    assert metadata["Description-Content-Type"] == "text/markdown"
    assert metadata.get_payload().strip() == (SOURCE / "README.md").read_text().strip()
    assert metadata["License-File"] in sdist
