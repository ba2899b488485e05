"""Where a command's result goes: the terminal, JSON, a CSV file, a picture."""

import functools
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import click

from exact.cli.options import Command, with_flags
from exact.errors import InputError, quoted

_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Output:
    """The output flags of one run."""

    as_json: bool
    asked_digits: int | None
    csv_path: Path | None
    plot_path: Path | None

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
        if callable(result) and arguments and callable(arguments[0]):
            report, document, result = cast(Any, (result, *arguments, None)[:3])
        table = functools.cache(report)
        if self.plot_path:
            from exact.plots import plot

            plot(result if plotted is None else plotted, self.plot_path)
        if self.csv_path:
            write_text(self.csv_path, csv() if csv else table().csv(self.asked_digits))
        if self.as_json:
            echo(json_text(document(), self.digits))
        else:
            echo(table().text(self.asked_digits))


def echo(text: str) -> None:
    """Print to standard output, whatever its encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding) + "\n")


def output(*, csv: bool = True, plot: bool = False) -> Callable[[Command], Command]:
    """--json, --digits, and perhaps --csv and --plot, handed to the command as `output`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(*, as_json: bool, digits: str | None, **given: Any) -> Any:
            from exact.values import MAX_PRINTED_DIGITS, as_integer

            asked = None if digits is None else as_integer(digits, "digits", 1, MAX_PRINTED_DIGITS)
            csv_path, plot_path = (writable(given.pop(name, None)) for name in ("csv", "plot"))
            _keep_inputs([csv_path, plot_path], given.values())
            if plot_path and plot_path.suffix.lower() not in _PICTURE_SUFFIXES:
                raise InputError("the --plot file must end in .png, .svg or .pdf")
            return command(output=Output(as_json, asked, csv_path, plot_path), **given)

        flags = [
            click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
            click.option("--digits", metavar="D", help="Significant digits of decimals."),
        ]
        if csv:
            flags.append(click.option("--csv", metavar="FILE", help="Also write the table as CSV."))
        if plot:
            flags.append(
                click.option("--plot", metavar="FILE", help="Also draw a PNG, SVG or PDF.")
            )
        return with_flags(run, *flags)

    return decorate


def _keep_inputs(outputs: list[Path | None], arguments: Iterable[object]) -> None:
    """Refuse to write over a file that another argument names."""
    named = {os.path.realpath(each) for each in arguments if isinstance(each, str | Path)}
    for path in outputs:
        if path and path.is_file() and os.path.realpath(path) in named:
            raise InputError(f"{quoted(path, 200)} is also an input; choose another output file")


def writable(name: str | None) -> Path | None:
    """An output path, checked before the work rather than after it."""
    if name is None:
        return None
    path = Path(name)
    if path.is_dir():
        raise InputError(f"cannot write {quoted(name, 200)}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {quoted(name, 200)}: its folder does not exist")
    return path
