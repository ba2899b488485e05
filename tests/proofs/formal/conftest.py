"""One build of the Coq proofs, shared by every test and every pytest-xdist worker."""

import fcntl
import os
import pickle
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from proofs.formal import FormalCheck, MissingCoqError, check, require_coq
from proofs.formal.sources import PACKAGED


class Built(NamedTuple):
    result: FormalCheck
    cache: Path


@pytest.fixture(scope="session")
def coq():
    """Skips the test without Coq, except in continuous integration, where it fails."""
    try:
        return require_coq()
    except MissingCoqError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def built(coq, tmp_path_factory):
    """The check of the packaged proofs, and the cache that it filled."""
    root = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        root = root.parent
    cache, saved = root / "coq-cache", root / "coq-check.pickle"
    with (root / "coq.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not saved.exists():
            saved.write_bytes(pickle.dumps(check(PACKAGED, cache)))
    return Built(pickle.loads(saved.read_bytes()), cache)


@pytest.fixture
def mutated(tmp_path):
    """`mutated(module, old, new)` edits one place in a copy of the sources, and gives the copy."""
    copy = Path(shutil.copytree(PACKAGED, tmp_path / "coq", copy_function=shutil.copyfile))

    def edit(module, old, new):
        file = copy / f"{module}.v"
        text = file.read_text()
        assert text.count(old) == 1
        file.write_text(text.replace(old, new))
        return copy

    return edit
