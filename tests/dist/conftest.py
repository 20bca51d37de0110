"""The results of `make dist`, on the systems that they are for. `make test-dist` runs these."""

import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).absolute().parents[2]
sys.path += [str(SOURCE / folder) for folder in ("scripts", "tests/install", "tests/machines")]
pytest.register_assert_rewrite("roots", "routes")
