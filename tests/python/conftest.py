import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def program():
    """Runs the command line, whose files the package's must equal."""
    if "PARTITA_PROGRAM" not in os.environ:
        pytest.skip("PARTITA_PROGRAM does not name the partita program")
    return lambda *words: subprocess.run([os.environ["PARTITA_PROGRAM"], *map(str, words), "--quiet"], check=True)
