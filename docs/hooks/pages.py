"""MkDocs hooks: the home page, the Python reference, notebooks, formulas and other files."""

import html
import inspect
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from doctests import fenced
from latex2mathml.converter import convert
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from nbconvert import MarkdownExporter

DOCS = Path(__file__).resolve().parents[1]
ROOT = DOCS.parent
sys.path.insert(0, str(ROOT))

from exact.measures import Measure  # noqa: E402
from exact.results import Result  # noqa: E402
from tests.public import documented, exports  # noqa: E402

# Code comes first, so that it is passed over.
_CODE_OR_LINK = re.compile(r"```.*?```|`[^`\n]*`|(?<!\\)\]\(([^)#:\s]+)(?=[)#])", re.DOTALL)
# In a clone, a public name links to its source. The site has a page for it.
_SOURCE_OF_A_NAME = re.compile(r"\]\(\.\./exact/[\w/]+\.py#exact\.")
_FORMULA = re.compile(r'<(span|div) class="arithmatex">(.*?)</\1>', re.DOTALL)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    def add(uri: str, content: str | bytes) -> None:
        if old := files.get_file_from_path(uri):
            files.remove(old)
        files.append(File.generated(config, uri, content=content))

    def published(path: Path) -> str:
        """The site's address for any path in the repository. A folder becomes a list of links."""
        if path == ROOT / "README.md":
            return "index.md"
        if path.suffix == ".ipynb":
            return f"notebooks/{path.stem}.md"
        inside = path.is_relative_to(DOCS)
        uri = path.relative_to(DOCS if inside else ROOT).as_posix()
        if path.is_dir():
            listed = [each for each in sorted(path.iterdir()) if each.is_file()]
            links = [f'<li><a href="{Path(published(e)).name}">{e.name}</a>' for e in listed]
            uri += "/index.html"
            add(uri, f"<!doctype html><title>{path.name}</title><ul>{''.join(links)}</ul>")
        elif path.is_file() and not inside:
            add(uri, path.read_bytes())
        return uri

    def relinked(page: Path, text: str) -> str:
        def link(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0]
            target = published(Path(os.path.normpath(page.parent / found[1])))
            return "](" + os.path.relpath(target, Path(published(page)).parent)

        return _CODE_OR_LINK.sub(link, _SOURCE_OF_A_NAME.sub("](reference.md#exact.", text))

    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        add(published(page), relinked(page, page.read_text(encoding="utf-8")))
    for notebook in (ROOT / "notebooks").glob("*.ipynb"):
        pictures = {"output_files_dir": notebook.stem}
        text, resources = MarkdownExporter().from_filename(str(notebook), pictures)
        for name, picture in resources["outputs"].items():
            add(f"notebooks/{name}", picture)
        add(published(notebook), relinked(notebook, text))
    add("reference.md", "\n\n".join(_reference()))
    return files


def on_page_content(page_html: str, **_: Any) -> str:
    """Formulas become MathML, which browsers typeset without a script from elsewhere."""

    def typeset(found: re.Match[str]) -> str:
        latex = html.unescape(found[2]).strip()[2:-2]  # Without its brackets.
        return convert(latex, display="block" if found[1] == "div" else "inline")

    return _FORMULA.sub(typeset, page_html)


def _reference() -> Iterator[str]:
    yield "# Python reference"
    yield (
        "Generated from the docstrings. The [API page](api.md) is the overview, and "
        "[Measures](measures.md) explains the symbols in formulas."
    )
    public: dict[str, Any] = {}
    for name, each in exports().items():
        # What two modules export is described once, so that links have one place to go.
        if (callable(each) or type(each) is Measure) and each not in public.values():
            public[name] = each
    module = None
    for name, thing in public.items():
        if module != (module := name.rpartition(".")[0]):
            yield f"## Module {module}"
        if inspect.isfunction(thing) or inspect.isclass(thing):
            yield _entry(name, thing)
        else:  # An instance's docstring exists only at run time.
            yield f"### `{name}` {{#{name}}}\n\n{fenced(inspect.getdoc(thing) or '')}"
    yield "## Results\n\nThe functions above return these. Their names and homes are no promise."
    functions = filter(inspect.isfunction, public.values())
    returned = (inspect.signature(each).return_annotation for each in functions)
    for kind in dict.fromkeys(part for each in returned for part in get_args(each) or [each]):
        if inspect.isclass(kind) and issubclass(kind, Result) and kind not in public.values():
            yield _entry(f"{kind.__module__}.{kind.__name__}", kind)
    yield _entry("exact.results.Result", Result)


def _entry(name: str, thing: Any) -> str:
    members = [each for each in vars(thing) if each in documented()]
    return f"::: {name}\n    options:\n      members: {members}"
