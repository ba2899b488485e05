"""`exact validate`."""

from typing import TYPE_CHECKING, Any

import click

from exact.cli import options
from exact.cli.output import Output, output
from exact.cli.sampled_models import chosen_models, either_models
from exact.cli.table_options import table_flags

if TYPE_CHECKING:
    from exact.measures import Measure
    from exact.models import Model

# For each thing that can be validated: the flags that it needs, and those that it may take.
_FLAGS = {
    "a counts file": ((), ("--shared",)),
    "--probability": (("--scores", "--runs"), ("--shared",)),
    "--ratio": (("--models", "--scores", "--runs"), ("--which", "--shared")),
    "--selection": (("-w", "--runs"), ()),
}


@click.command("validate")
@click.argument("counts", required=False, metavar="[FILE]")
@click.option("--network", metavar="NETWORK", help="The network that FILE's rows should come from.")
@options.fastest_parent
@options.optional_measure
@options.optional_rows
@either_models
@options.shared
@click.option("--probability", metavar="P", help="A sampled probability of --scores.")
@click.option("--ratio", metavar="R", help="A sampled evaluation ratio at --scores.")
@click.option("--selection", metavar="S", help="A sampled S(W), for -w.")
@click.option("--scores", nargs=2, metavar="V V", help="A score pair; one may be the word any.")
@click.option("--which", type=click.Choice(["first", "second"]), help="Whose ratio [first].")
@click.option("-w", "--evaluated", "w", metavar="W", help="The number of models in a contest.")
@click.option("--runs", metavar="R", help="The runs behind that one number (with each truth).")
@click.option("--false-alarm", default="1/1000", metavar="A", help="False-alarm rate [1/1000].")
@click.option(
    "--detect",
    metavar="E",
    help="The error that must show, for a conclusive verdict [0.05 in a probability of a counts "
    "file; 0.25 of one number].",
)
@table_flags
@output(plot=True)
def command(
    counts: str | None,
    network: str | None,
    measure: "Measure | None",
    n: str | None,
    truth: "Model | None",
    rival: "Model | None",
    models: "tuple[Model, Model] | None",
    probability: str | None,
    ratio: str | None,
    selection: str | None,
    reading: dict[str, Any],
    output: Output,
    **given: Any,
) -> int:
    """Test drawn rows or a simulation against the true law.

    With --network, FILE is a table of rows. Otherwise it has the columns truth, rival and count;
    without --rival, only truth and count. In its place, give one number and its --runs. A
    rejection exits 1, and too few runs or digits to tell exit 3.

    \b
    Examples:
      exact validate rows.csv --network example
      exact validate counts.csv -m er -n 10 --truth 1 --rival 5 --pr 0.8
      exact validate -m er -n 10 --models 1 5 --pr 0.8 --scores 0 0 --ratio 22.082228 --runs 1e8
    """
    if network is not None:
        return _validate_rows(counts, network, given["false_alarm"], reading, output)
    if measure is None or n is None:
        raise click.UsageError("give --network for a table of rows, or else -m and -n")
    if reading:
        raise click.UsageError("the flags that say how to read a table go with --network")
    from exact import sampling

    subjects = zip(_FLAGS, (counts, probability, ratio, selection), strict=True)
    present = [(kind, subject) for kind, subject in subjects if subject is not None]
    if len(present) != 1:
        raise click.UsageError(f"give exactly one of: {', '.join(_FLAGS)}")
    ((kind, subject),) = present
    settings = {name: value for name, value in given.items() if value is not None}
    if settings["shared"] == "0":
        del settings["shared"]
    _check_flags(kind, [*settings, *["models"] * bool(models)])
    if "detect" in settings:
        settings["tolerance"] = settings.pop("detect")
    if probability is not None:
        settings["scores"] = [None if v.lower() == "any" else v for v in settings["scores"]]
    check: Any = {
        "a counts file": sampling.validate,
        "--probability": sampling.validate_probability,
        "--ratio": sampling.validate_ratio,
        "--selection": sampling.validate_selection,
    }[kind]
    is_alone = counts is not None and truth and not rival and not models
    scored = (truth, None) if is_alone else chosen_models(truth, rival, models)
    verdict = check(subject, measure, *scored, n, **settings)
    output.show(verdict)
    return {"consistent": 0, "rejected": 1, "inconclusive": 3}[verdict.outcome]


def _validate_rows(
    table: str | None, network: str, false_alarm: str, reading: dict[str, Any], output: Output
) -> int:
    from exact.sampling.validation.rows import validate

    if table is None:
        raise click.UsageError("--network needs a table of rows to test")
    options.refuse_flags(
        "--network", "network", "false_alarm", "as_json", "digits", "latex", *reading
    )
    verdict = validate(table, network, false_alarm=false_alarm, **reading)
    output.show(verdict)
    return int(verdict.rejected)


def _check_flags(kind: str, names: list[str]) -> None:
    needed, allowed = _FLAGS[kind]
    flags = {"-w" if name == "w" else f"--{name}" for name in names}
    if missing := [flag for flag in needed if flag not in flags]:
        raise click.UsageError(f"{kind} needs {' and '.join(missing)}")
    if stray := sorted(flags - {*needed, *allowed, "--false_alarm", "--detect"}):
        raise click.UsageError(f"{kind} takes no {' or '.join(stray)}")
