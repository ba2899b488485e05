"""Execute the notebooks. With --save, also store their fresh outputs.

python notebooks/run.py [--save] [NOTEBOOK ...]
"""

import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from exact.runtime.atomic import write_text


def execute(path: Path, save: bool) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        where = {"metadata": {"path": folder}}
        NotebookClient(notebook, timeout=300, resources=where, record_timing=False).execute()
    if save:
        write_text(path, nbformat.writes(notebook) + "\n")


if __name__ == "__main__":
    named = [Path(word) for word in sys.argv[1:] if word != "--save"]
    for each in named or sorted(Path(__file__).parent.glob("*.ipynb")):
        started = time.monotonic()
        execute(each, "--save" in sys.argv)
        print(f"{each.name}: ran in {time.monotonic() - started:.0f} s")
