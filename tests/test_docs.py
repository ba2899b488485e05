"""The examples in the README and in docs/ run, and print what the pages say."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exact.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    text = page.read_text(encoding="utf-8")
    found = re.findall(r"^```(console|python)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
    return [(kind, body) for kind, body in found if kind == "console" or ">>>" in body]


def output_of(command, capsys):
    words = shlex.split(command)
    if words[0] == "exact" and not {"|", ">", "&&", ";"} & set(words):
        main(words[1:])
        return "".join(capsys.readouterr())
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, shell=True, capture_output=True, text=True, env={**os.environ, "PATH": path}
    )
    return done.stdout + done.stderr


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p)], ids=lambda page: page.name)
@pytest.mark.slow
def test_examples(page, tmp_path, monkeypatch, capsys):
    # The README's commands run in a clone, and the manual's in the folder of examples.
    examples = tmp_path / "docs" / "examples" if page.parent == ROOT else tmp_path
    shutil.copytree(ROOT / "docs" / "examples", examples, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, body in blocks(page):
        if kind == "python":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            doctest.DebugRunner(verbose=False, optionflags=FLAGS).run(test, clear_globs=False)
            names = test.globs
            continue
        for example in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _, expected = example.partition("\n")
            printed = output_of(command, capsys)
            if not doctest.OutputChecker().check_output(expected, printed, FLAGS):
                pytest.fail(f"$ {command}\n{printed}\nbut the page says\n{expected}", pytrace=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"(?<!\\)\]\(([^)#:\s]+)(?:#[^)]*)?\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_picture_follows_the_example_that_draws_it_and_has_a_caption(page):
    text = page.read_text(encoding="utf-8")
    for picture in re.finditer(r"^!\[.*\]\(images/(.*)\)\n+(.?)", text, re.MULTILINE):
        example = text[: picture.start()].split("```")[-2]
        assert picture[1] in example
        assert picture[2] == "*"
