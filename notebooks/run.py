"""Execute each notebook at its own parameters, and again at others that a student might try.

python notebooks/run.py [--save] [NOTEBOOK ...]

--save also stores the outputs of the first run.
"""

import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from exact.runtime.atomic import write_text

# By the notebook's number. Floats, many rows and a small W have each broken a notebook.
OTHER_PARAMETERS = {
    1: "N = 30; K = 2; K_RIVAL = 1; PR = 0.7",
    2: "N = 30; K_OTHER = 2; PR = 0.7",
    3: "N = 30; K_OTHER = 3; PR = 0.7",
    4: "N = 30; K_OTHER = 3; Y = 3; PR = 0.9; FEATURES = 10",
    5: "N = 30; PR = 0.9; W = 100",
    6: "N = 30; PR = 0.7; RUNS = 1e3; SEED = 1",
    7: "N = 30; SEED = 0",
    8: "TARGET = 0.5; RUNS = 1e2",
    9: "N = 30; PR = 0.9",
    10: "N = 30; PENALTY = 0.25",
    11: "N = 30; FEATURES = 12; PR = 0.95; SEED = 1",
    12: "N = 30; PR = 0.9",
}


def executed(path: Path, changes: str = "") -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    [parameters] = [
        cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])
    ]
    if changes:
        parameters.source += f"\n{changes}"
    with tempfile.TemporaryDirectory() as folder:
        where = {"metadata": {"path": folder}}
        NotebookClient(notebook, timeout=300, resources=where, record_timing=False).execute()
    return notebook


def number_of(path: Path) -> int:
    return int(path.name.partition("-")[0])


if __name__ == "__main__":
    named = [Path(word) for word in sys.argv[1:] if word != "--save"]
    for each in named or sorted(Path(__file__).parent.glob("*.ipynb"), key=number_of):
        started = time.monotonic()
        as_saved = executed(each)
        if "--save" in sys.argv:
            write_text(each, nbformat.writes(as_saved) + "\n")
        executed(each, OTHER_PARAMETERS[number_of(each)])
        print(f"{each.name}: ran twice in {time.monotonic() - started:.0f} s", flush=True)
