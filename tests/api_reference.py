"""`python -m tests.api_reference` writes the signatures of docs/api.md from the program itself."""

import inspect
import re
import sys
from pathlib import Path

from exact.runtime.atomic import write_text
from tests.public import exports

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "api.md"
_NAME = re.compile(r"^- \[`(\w+)`\]\([^#)]*#([\w.]+)\).*$", re.MULTILINE)


def listed():
    """The full names that have an entry on the page."""
    return [full_name for _, full_name in _NAME.findall(PAGE.read_text(encoding="utf-8"))]


def refreshed():
    """The page, with the first line of each entry written anew. Its other lines are prose."""
    return _NAME.sub(lambda found: entry(found[2]), PAGE.read_text(encoding="utf-8"))


def entry(full_name):
    thing = exports()[full_name]
    source = Path(sys.modules[thing.__module__].__file__).relative_to(ROOT).as_posix()
    summary = " ".join(inspect.getdoc(thing).split("\n\n")[0].split())
    link = f"[`{full_name.rpartition('.')[2]}`](../{source}#{full_name})"
    return f"- {link}{signature(thing)}<br>{summary}"


def signature(thing):
    if inspect.isclass(thing):  # Most are results, which users never build.
        return ""
    parameters = inspect.signature(thing).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters]
    return f"`{inspect.Signature(bare)}`"


if __name__ == "__main__":
    write_text(PAGE, refreshed())
