"""exact check: hold another library's scores against the exact values."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.destinations import writable
from exact.cli.output import Output, output
from exact.errors import InputError, quoted

if TYPE_CHECKING:
    from exact.oracle import Check


@click.command("check")
@click.argument("library", metavar="[NAME]", required=False)
@click.option(
    "--command",
    "program",
    metavar='"PROGRAM ARGS"',
    help="Check a program in any language that speaks the JSON-lines protocol.",
)
@click.option("-m", "--measure", metavar="NAMES", help="Only these scores, such as k2,bdeu [all].")
@click.option("--interpreter", metavar="PATH", help="The Python or Rscript that has the library.")
@click.option("--scripts", metavar="FOLDER", help="Write a script that reproduces each failure.")
@click.option("--timeout", default="60", metavar="S", help="Time limit of one answer [60].")
@options.seed
@output()
def command(
    library: str | None,
    program: str | None,
    measure: str | None,
    interpreter: str | None,
    scripts: str | None,
    timeout: str,
    seed: str,
    output: Output,
) -> int:
    """Check another library's scores against the exact values.

    NAME is pgmpy, pyagrum, causal-learn, scikit-learn, bnlearn, or your own ADAPTER.py. The exit
    status is 1 if a score is wrong, non-finite or crashed, and 3 if one was too seldom
    answered to tell.

    \b
    Examples:
      exact check pgmpy --scripts failures
      exact check --command "node scores.js"
    """
    from exact.oracle.checking.checker import prepared
    from exact.oracle.checking.targets import target

    folder = None if scripts is None else Path(scripts)
    if folder and not (folder.is_dir() if folder.exists() else folder.parent.is_dir()):
        raise InputError(f"cannot use {quoted(scripts, 200)} as a folder for the scripts")
    under_test = target(library, program, interpreter)
    with prepared(under_test, measure, seed, timeout) as examination:
        if folder and folder.exists():
            for score in examination.scores:
                writable(str(folder / under_test.script_name(score)))
        result = examination.run()
    output.show(result, *_write_scripts(result, folder))
    return {"passed": 0, "failed": 1, "inconclusive": 3}[result.outcome]


def _write_scripts(result: "Check", folder: Path | None) -> list[str]:
    """Returns a note on where the scripts are, or on how to get them."""
    from exact.runtime.atomic import write_text

    examples = [finding.smallest for finding in result.scores if finding.smallest]
    if not examples:
        return []
    if folder is None:
        return ["Add --scripts FOLDER for a script that reproduces each failure."]
    folder.mkdir(exist_ok=True)
    for example in examples:
        write_text(folder / example.script_name, example.script)
    return [f"Wrote {', '.join(str(folder / example.script_name) for example in examples)}."]
