"""exact check: hold another library against the exact answers."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from exact.cli import options
from exact.cli.destinations import writable
from exact.cli.output import Output, output
from exact.errors import InputError, quoted

if TYPE_CHECKING:
    from exact.oracle.checking.findings import Check, Example, Failure


@click.command("check")
@click.argument("library", metavar="[NAME]", required=False)
@click.option(
    "--command",
    "program",
    metavar='"PROGRAM ARGS"',
    help="Check a program in any language that speaks the JSON-lines protocol.",
)
@click.option(
    "--what",
    metavar="LIST",
    help="Any of scores, graphs, search, networks, or checks such as cpdag; or all [scores].",
)
@click.option("-m", "--measure", metavar="NAMES", help="Only these scores, such as k2,bdeu [all].")
@click.option("--cases", metavar="COUNT", help="The most cases of each check beyond scores.")
@click.option("--interpreter", metavar="PATH", help="The Python or Rscript that has the library.")
@click.option("--scripts", metavar="FOLDER", help="Write a script that reproduces each failure.")
@click.option("--timeout", default="60", metavar="S", help="Time limit of one answer [60].")
@options.seed
@output()
def command(
    library: str | None,
    program: str | None,
    what: str | None,
    measure: str | None,
    cases: str | None,
    interpreter: str | None,
    scripts: str | None,
    timeout: str,
    seed: str,
    output: Output,
) -> int:
    """Check another library against the exact answers.

    NAME is pgmpy, pyagrum, causal-learn, scikit-learn, bnlearn, or your own ADAPTER.py. The exit
    status is 1 if an answer is wrong, non-finite or a crash, and 3 if too little was answered to
    tell.

    \b
    Examples:
      exact check pgmpy --scripts failures
      exact check pgmpy --what all
      exact check --command "node scores.js"
    """
    from exact.oracle.checking.checker import prepared
    from exact.oracle.checking.findings import FAULTS
    from exact.oracle.checking.targets import target

    folder = None if scripts is None else Path(scripts)
    if folder and not (folder.is_dir() if folder.exists() else folder.parent.is_dir()):
        raise InputError(f"cannot use {quoted(scripts, 200)} as a folder for the scripts")
    under_test = target(library, program, interpreter)
    with prepared(under_test, what, measure, cases, seed, timeout) as examination:
        if folder and folder.exists():
            names = list(map(under_test.script_name, examination.scores))
            for offer in examination.offers:
                names += [under_test.script_name(offer, verdict) for verdict in FAULTS]
                names.append(under_test.script_name(offer, is_inherited=True))
            for name in dict.fromkeys(names):
                writable(str(folder / name))
        result = examination.run()
    output.show(result, *_write_scripts(result, folder))
    return {"passed": 0, "failed": 1, "inconclusive": 3}[result.outcome]


def _write_scripts(result: "Check", folder: Path | None) -> list[str]:
    """Returns a note on where the scripts are, or on how to get them."""
    from exact.runtime.atomic import write_text

    examples: list[Example | Failure] = [
        *(finding.smallest for finding in result.scores if finding.smallest),
        *(failure for finding in result.checks for failure in finding.failures),
    ]
    scripts = {each.script_name: each.script for each in examples if each.script}
    if not scripts:
        return []
    if folder is None:
        return ["Add --scripts FOLDER for a script that reproduces each failure."]
    folder.mkdir(exist_ok=True)
    for name, script in scripts.items():
        write_text(folder / name, script)
    return [f"Wrote {', '.join(str(folder / name) for name in scripts)}."]
