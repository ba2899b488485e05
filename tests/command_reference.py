"""The public surface: Python names, flags and JSON fields, read from the program itself.

`python -m tests.surface` writes it to tests/surface.txt and docs/commands.md. It refuses to drop
a recorded line, because programs written against an earlier release must keep working.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import re
import shlex
import sys
import typing
from functools import cache
from pathlib import Path

import click

from exact.cli.main import main
from exact.cli.program import program
from exact.runtime.atomic import write_text

ROOT = Path(__file__).parents[1]
RECORD, REFERENCE = ROOT / "tests" / "surface.txt", ROOT / "docs" / "commands.md"
API = ROOT / "docs" / "api.md"
MODULES = [
    "",
    ".measures",
    ".sampling",
    ".oracle",
    ".classifiers",
    ".grids",
    ".sweeps",
    ".testing",
    ".testing.strategies",
]

_PLAIN_VALUES = {
    "Report",
    "Method",
    "LogSum",
    "Enclosure",
    "Tiny",
    "Estimate",
    "Factored",
    "Expression",
}
_PAIR, _ROLES = "-m er -n 4 --models 1 2 --pr 4/5", "-m er -n 4 --truth 1 --rival 2 --pr 4/5"
_SCORE = "score cooper-herskovits.csv -m k2 --child x2 --parents x1"
# Between them, these runs print every JSON field. They start in docs/examples.
RUNS = [
    "check faulty_adapter.py",
    "choose chain.bif -m bdeu -n 3 --all",
    f"coherence {_PAIR}",
    "criteria chain.bif --class C --data chain-rows.csv",
    "criteria chain.bif --class C -n 2 --exact",
    "criteria chain.bif --class C -n 5 --runs 5",
    f"distribution {_ROLES}",
    "distribution chain.bif -m bic -n 3 --child C --parents A --at -1 --quantiles 1/2",
    "edges chain.bif -m bdeu -n 3 --absent",
    "edges chain.bif -m bic --edge A C --target 0.7",
    "greedy -m k2 -n 3 --truth 1 --pr 4/5 --features 3",
    "greedy -m k2 -n 3 --truth 1 --pr 4/5 --features 2,3",
    "error chain.bif --class C --data chain-rows.csv",
    "experiment network -n 5 --sequences 2 --runs 1 --workers 1",
    f"joint {_ROLES}",
    f"oversearch {_ROLES}",
    f"patterns {_ROLES}",
    f"penalties {_PAIR}",
    "penalties -m likelihood -n 4 --models 1 2 --pr 4/5",
    f"plan {_PAIR} --scores 0 0 --runs 1e4 --observed 2 1",
    f"ratio {_PAIR}",
    f"sample {_ROLES} --runs 100",
    f"sample {_ROLES} --runs 100 -w 2",
    f"sample {_PAIR} --runs 100",
    f"{_SCORE} --against x3",
    "score cooper-herskovits.csv -m bdeu --alpha 1,2 --child x2",
    "search -m er",
    "search -m er --for oversearch",
    f"select {_ROLES} -w 2,1000 -q 1e4",
    "select -m likelihood --truth 1 --rival 1 --pr 4/5 -w 2 --target 0.9",
    f"sweep {_PAIR} --workers 1",
    "thresholds -m er -n 6 --models 1 3",
    "validate counts.csv -m er -n 10 --truth 1 --rival 5 --pr 0.7",
    f"validate {_PAIR} --scores 0 0 --ratio 2 --runs 1e4",
    "vectors",
    "verify ex-4.2-odds thm-4.1-marginal ex-4.2",
    "verify --figures ex-4.2",
    "verify --list",
]


def commands():
    context = click.Context(program)
    return {name: program.get_command(context, name) for name in program.list_commands(context)}


def help_of(name):
    parent = click.Context(program, info_name="exact", **program.context_settings)
    return click.Context(commands()[name], parent, name, terminal_width=100).get_help()


@cache
def json_fields():
    """Each command's fields, as paths such as rows[].odds. A value V counts as one field."""
    fields = {name: {} for name in commands()}
    for run in RUNS:
        printed = io.StringIO()
        with contextlib.chdir(ROOT / "docs" / "examples"), contextlib.redirect_stdout(printed):
            main([*shlex.split(run), "--json"])
        fields[run.split()[0]].update(dict.fromkeys(_paths(json.loads(printed.getvalue()), "")))
    return fields


def _paths(item, path):
    if isinstance(item, list):
        for each in item:
            yield from _paths(each, f"{path}[]")
    elif isinstance(item, dict) and not path.endswith(("states", "flags")):  # Keyed by data.
        for key, each in item.items():
            if not ("approx" in item and key in ("exact", "approx", "lower", "upper")):
                yield f"{path}.{key}".lstrip(".")
                yield from _paths(each, f"{path}.{key}")


@cache
def documented():
    """The names on the API page. An attribute is public only if it is one of them."""
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", API.read_text("utf-8")))))


@cache
def exports():
    modules = {f"exact{suffix}": importlib.import_module(f"exact{suffix}") for suffix in MODULES}
    return {
        f"{path}.{name}": getattr(module, name)
        for path, module in modules.items()
        for name in module.__all__
    }


def python_lines():
    for name, thing in exports().items():
        yield from _described(name, thing, ())


def _described(name, thing, within):
    """`name`, its arguments or members, and the results that they lead to."""
    yield name
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        signature = inspect.signature(thing)
        arguments = [each for each in signature.parameters.values() if each.name != "self"]
        for place, each in enumerate(arguments):
            position = "keyword" if each.kind is each.KEYWORD_ONLY else place
            yield f"{name}({each.name}) {position}" + " optional" * (each.default is not each.empty)
        yield from _results(f"{name}()", signature.return_annotation, within)
    elif inspect.isclass(thing) and not issubclass(thing, Exception):
        if dataclasses.is_dataclass(thing):
            fields = {field.name: field.type for field in dataclasses.fields(thing)}
        else:
            fields = getattr(thing, "__annotations__", {})
        inherited = (vars(base) for base in thing.__mro__ if base.__module__.startswith("exact."))
        for member in sorted(set(fields).union(*inherited) & documented()):
            route, inside = f"{name}.{member}", (*within, thing)
            yield from _described(route, getattr(thing, member, None), inside)
            yield from _results(route, fields.get(member), inside)


def _results(route, annotation, within):
    """A result is recorded by the way to it, since its class's name and home are no promise."""
    for part in typing.get_args(annotation):
        yield from _results(route, part, within)
    if inspect.isclass(annotation) and annotation.__module__.startswith("exact."):
        names = [name for name, thing in exports().items() if thing is annotation]
        if names:
            yield from (f"{route} gives {name}" for name in names)
        elif annotation not in within and annotation.__name__ not in _PLAIN_VALUES:
            yield from _described(route, annotation, within)


def lines():
    found = set(python_lines())
    for name, command in commands().items():
        options = (each for each in command.params if isinstance(each, click.Option))
        found.update(f"exact {name} {flag}" for option in options for flag in option.opts)
        found.update(f"exact {name} --json: {path}" for path in json_fields()[name])
    return found


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


def reference():
    parts = [
        "# Commands\n\nThis page is generated by `python -m tests.surface`. "
        "[Formats](formats.md) describes exit statuses and numbers in JSON.",
        ", ".join(f"[{name}](#exact-{name})" for name in commands()),
    ]
    for name in commands():
        groups = {}
        for path in json_fields()[name]:
            parent, _, field = path.rpartition(".")
            groups.setdefault(parent, []).append(f"`{field}`")
        rows = [
            f"| {f'`{key}`' if key else 'the object'} | {', '.join(fields)} |"
            for key, fields in groups.items()
        ]
        table = "\n".join(["| in JSON | fields |", "| --- | --- |", *rows])
        parts.append(f"## exact {name}\n\n```text\n{help_of(name)}\n```\n\n{table}")
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    if RECORD.exists() and (lost := recorded() - lines()):
        sys.exit("These would break users' programs:\n" + "\n".join(sorted(lost)))
    write_text(RECORD, "".join(f"{line}\n" for line in sorted(lines())))
    write_text(REFERENCE, reference())
