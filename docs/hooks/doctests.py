"""Mark the code in docstrings: Markdown takes an example for quotations, and a DAG for a link."""

import re
from typing import Any

import griffe

_CODE = re.compile(r'(^>>> .*(?:\n.+)*)|`[^`]*`|("\[[^"\n]*\]")', re.MULTILINE)


def _marked(found: re.Match[str]) -> str:
    example, dag = found.groups()
    if example:
        return f"```pycon\n{example}\n```"
    return f"`{dag}`" if dag else found[0]


def fenced(docstring: str) -> str:
    return _CODE.sub(_marked, docstring)


class FencedExamples(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:
            obj.docstring.value = fenced(obj.docstring.value)
