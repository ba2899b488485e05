"""The `exact` program: finds its commands, and turns every user error into one line."""

import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from exact.cli import commands
from exact.errors import ExactError, spelling

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_BAD_INPUT, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141
_FLAGS = {
    "n": "-n",
    "w": "-w",
    "q": "-q",
    "class_name": "--class",
    "seconds": "--max-seconds",
    "gigabytes": "--max-memory",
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
        found: click.Command | None = None
        if cmd_name in _built_in():
            found = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        elif cmd_name in _plugged_in().names:
            found = _plugged_in()[cmd_name].load()
        return found


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="exact-verifier", prog_name="exact")
def program() -> None:
    """Exact answers about model-selection scores.

    Exit status: 0 done, 1 a check found a disagreement, 2 bad input or a job past its budget.

    \b
    Example:
      exact ratio -m er -n 10 --models 1 5 --pr 0.8 --scores 0 0
    """


def _flag(name: str) -> str:
    return _FLAGS.get(name, f"--{name.replace('_', '-')}")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the program and return its exit status."""
    token = spelling.set(_flag)
    try:
        status = program.main(arguments, prog_name="exact", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return _BAD_INPUT
    except click.ClickException as error:
        return _fail(error.format_message(), _BAD_INPUT)
    except ExactError as error:
        return _fail(str(error), _BAD_INPUT)
    except MemoryError:
        return _fail("out of memory; a smaller job may fit", _BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        return _fail("interrupted", _INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return _BROKEN_PIPE
    except OSError as error:
        return _fail(str(error), _BAD_INPUT)
    finally:
        spelling.reset(token)
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    from exact.reports.table import printable

    click.echo(f"exact: {printable(' '.join(message.split()))}", err=True)
    return status
