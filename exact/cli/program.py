"""The `exact` program: finds its commands, and turns every user error into one line."""

import difflib
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

import click

from exact.cli import commands
from exact.cli.running import GuardedCommand
from exact.errors import ExactError, spelling

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_BAD_INPUT, _BROKEN_PIPE = 2, 141
_MOST_PRINTED_DIGITS = 10**6  # Of an integer. One that is typed may have a tenth of these.
_FLAGS = {
    "n": "-n",
    "w": "-w",
    "q": "-q",
    "class_name": "--class",
    "seconds": "--max-seconds",
    "gigabytes": "--max-memory",
}
_TASKS = {
    "Score a table that you have": "score learn screen",
    "Find how often a score picks the truth": "edges choose recover greedy select oversearch",
    "Find the distribution of a score": "distribution joint patterns",
    "Ask whether equal scores mean equal chances": (
        "ratio coherence thresholds penalties counterexample sweep"
    ),
    "Simulate, or test a simulation": "sample validate plan",
    "Test a library": "check vectors",
    "Compare classifiers": "error criteria experiment",
    "Check the theory": "verify",
}


def _built_in() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def _plugged_in() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group="exact.commands")


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*_built_in(), *_plugged_in().names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _built_in():
            module = importlib.import_module(f"{commands.__name__}.{cmd_name}")
            return GuardedCommand(module.command)
        if cmd_name in _plugged_in().names:
            return GuardedCommand(_plugged_in()[cmd_name].load())
        return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        typed, names = args[0], self.list_commands(ctx)
        if typed in names or typed.startswith("-") or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        close = difflib.get_close_matches(typed.lower(), names, n=2, cutoff=0.7)
        advice = f"did you mean {' or '.join(close)}?" if close else "exact --help lists them"
        raise click.UsageError(f"there is no command {typed!r}; {advice}")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        names = self.list_commands(ctx)
        tasks = {title: words.split() for title, words in _TASKS.items()}
        tasks["Other commands"] = sorted(set(names).difference(*tasks.values()))
        for title, members in tasks.items():
            rows = [
                (name.ljust(max(map(len, names))), command.get_short_help_str(sys.maxsize))
                for name in members
                if (command := self.get_command(ctx, name))
            ]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="exact-verifier", prog_name="exact")
def program() -> None:
    """Exact answers about model-selection scores.

    Exit status: 0 done, 1 a check found a disagreement, 2 bad input or a job past its budget,
    3 a check was inconclusive.

    \b
    Example:
      exact ratio -m er -n 10 --models 1 5 --pr 0.8 --scores 0 0
    """


def _flag(name: str) -> str:
    return _FLAGS.get(name, f"--{name.replace('_', '-')}")


def run(arguments: Sequence[str] | None) -> int:
    """Run the command and return its exit status. See `main`."""
    from exact.runtime.watchdog import owning_process

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For help, which click prints.
    token, usual_digits = spelling.set(_flag), sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(_MOST_PRINTED_DIGITS)
    try:
        with owning_process(_fail) if arguments is None else nullcontext():
            status = _invoke(sys.argv[1:] if arguments is None else list(arguments))
        sys.stdout.flush()
        return status
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return _BAD_INPUT
    except click.ClickException as error:
        return _fail(error.format_message())
    except MemoryError:
        return _fail("out of memory; a smaller job may fit")
    except ImportError as error:  # The loader reports a cap on memory in this way.
        return _fail(f"a library cannot be loaded, perhaps for want of memory: {error}")
    except BrokenPipeError:
        return _BROKEN_PIPE
    except (ExactError, OSError) as error:
        return _fail(error)
    finally:
        spelling.reset(token)
        sys.set_int_max_str_digits(usual_digits)
        _drop_unwritable_output()


def _invoke(arguments: list[str]) -> int:
    if "_EXACT_COMPLETE" in os.environ:
        program.main(arguments, "exact")  # A shell asks how to complete a word.
    # Not `program.main`, which takes an EOFError for Ctrl-C and exits 1 on a closed pipe.
    try:
        with program.make_context("exact", arguments) as context:
            status = program.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    return status if isinstance(status, int) else 0


def _fail(reason: object) -> int:
    # No import here: the watchdog may call this while the job is stuck in one.
    words = " ".join(str(reason).split())
    line = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in words)
    with suppress(OSError):
        click.echo(f"exact: {line}", err=True)
    return _BAD_INPUT


def _drop_unwritable_output() -> None:
    """Or Python would try again as it exits, and change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
