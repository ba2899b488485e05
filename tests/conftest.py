import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from exact.cli.main import main
from tests import profiles

profiles.load()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "coq" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """The record of written files stays out of the user's home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Whether the run exited 2 with one line that holds all of `words`."""
        one_line = self.status == 2 and self.out == "" and self.err.count("\n") == 1
        return one_line and all(word in self.err for word in words)


@pytest.fixture
def cli(capsys):
    """Runs `exact` in this process. The first argument is split on blanks; the rest are not."""

    def run(words, *more):
        status = main([*words.split(), *map(str, more)])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder of papers and data beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder
