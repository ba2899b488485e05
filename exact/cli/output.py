"""Where a command's result goes: the terminal, JSON, a CSV file, a picture."""

import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from exact.cli.destinations import standard_output_is_taken
from exact.cli.destinations import writable as writable
from exact.cli.options import Command, with_flags
from exact.cli.running import cautions_given
from exact.errors import InputError
from exact.runtime.budget import stop_metering

_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Output:
    """The output flags of one run."""

    as_json: bool
    asked_digits: int | None
    csv_path: Path | None
    plot_path: Path | None
    latex_path: Path | None

    @property
    def digits(self) -> int:
        """The significant digits to certify, where a value is only enclosed."""
        from exact.values import DEFAULT_DIGITS

        return self.asked_digits or DEFAULT_DIGITS

    def show(
        self,
        result: object,
        *arguments: Any,
        plotted: object = None,
        csv: Callable[[], str] | None = None,
    ) -> None:
        """Write the files asked for, then print the table or the JSON object of `result`.

        `arguments` go to `reports.report` and `reports.document`. `plotted` is drawn in place of
        `result`, and `csv` gives the text of a CSV file that is not the table.
        """
        from exact import reports
        from exact.reports.json_values import json_text
        from exact.runtime.atomic import write_text

        report = functools.partial(reports.report, result, *arguments)
        document = functools.partial(reports.document, result, *arguments)
        table = functools.cache(report)
        # All text is made first, so that a job stopped at its budget has written nothing.
        files, shown = [], ""
        if self.csv_path:
            files.append((self.csv_path, csv() if csv else table().csv(self.asked_digits)))
        if self.latex_path:
            files.append((self.latex_path, table().latex(self.asked_digits)))
        if self.as_json:
            shown = json_text(document(), self.digits)
        elif not standard_output_is_taken():
            notes = [note for note in table().notes if note not in cautions_given()]
            shown = replace(table(), notes=notes).text(self.asked_digits)
        if self.plot_path:
            from exact.plots import plot

            plot(result if plotted is None else plotted, self.plot_path)
        stop_metering()
        for path, text in files:
            write_text(path, text)
        echo(shown)


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in _PICTURE_SUFFIXES


def echo(text: str) -> None:
    """Print to standard output, whatever its encoding, unless an output named `-` has it."""
    from exact.runtime.atomic import STANDARD_OUTPUT, write_text

    if not standard_output_is_taken():
        write_text(STANDARD_OUTPUT, text + "\n", sys.stdout.encoding or "utf-8")


def output(*, csv: bool = True, plot: bool = False) -> Callable[[Command], Command]:
    """--json, --digits, --latex, and perhaps --csv and --plot, handed over as `output`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(*, as_json: bool, digits: str | None, **given: Any) -> Any:
            from exact.values import MAX_PRINTED_DIGITS, as_integer

            asked = None if digits is None else as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
            csv_path, plot_path, latex_path = (
                writable(given.pop(name, None)) for name in ("csv", "plot", "latex")
            )
            if plot_path and str(plot_path) != "-" and not _is_picture(plot_path):
                raise InputError("the --plot file must end in .png, .svg or .pdf")
            return command(output=Output(as_json, asked, csv_path, plot_path, latex_path), **given)

        flags = [
            click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
            click.option("--digits", metavar="D", help="Significant digits of decimals."),
        ]
        if csv:
            flags.append(
                click.option("--csv", metavar="FILE", help="Write the table as CSV; - prints it.")
            )
        flags.append(
            click.option("--latex", metavar="FILE", help="Write the table as LaTeX; - prints it.")
        )
        if plot:
            flags.append(
                click.option("--plot", metavar="FILE", help="Also draw a PNG, SVG or PDF.")
            )
        return with_flags(run, *flags)

    return decorate
