"""What surrounds every command: its budget and watchdog, its cautions, and its progress bars."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from exact.cli import destinations
from exact.errors import Caution
from exact.runtime import budget


class GuardedCommand(click.Command):
    """A command with the flags and guards that all share. The program runs no other kind."""

    def __init__(self, plain: click.Command) -> None:
        flags = [
            click.Option(
                ["--force"], is_flag=True, help="Replace files that this program did not write."
            ),
            _limit("--max-seconds", "S", "Time budget", budget.DEFAULT_SECONDS),
            _limit("--max-memory", "GB", "Memory budget", budget.DEFAULT_GIGABYTES),
        ]
        super().__init__(
            plain.name, callback=plain.callback, params=[*plain.params, *flags], help=plain.help
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse a flag that is given twice, since click would keep only its last value."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter(given).items():
            if times > 1 and isinstance(flag, click.Option) and _takes_one_value(flag):
                raise click.UsageError(
                    f"{flag.opts[0]} is given {times} times, but takes one value"
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        from exact.cli.bars import progress_bars
        from exact.runtime.watchdog import watched_job

        seconds = _amount(ctx.params.pop("max_seconds"), "--max-seconds")
        gigabytes = _amount(ctx.params.pop("max_memory"), "--max-memory")
        ctx.meta[destinations.FORCE] = ctx.params.pop("force")
        with _cautions_printed(), budget.limits(seconds, gigabytes), progress_bars(), watched_job():
            return super().invoke(ctx)


def _limit(name: str, metavar: str, what: str, default: float) -> click.Option:
    text = f"{default:g}"
    return click.Option([name], default=text, metavar=metavar, help=f"{what} [{text}].")


def _takes_one_value(flag: click.Option) -> bool:
    is_switch = flag.is_flag and not flag.secondary_opts
    return not (flag.multiple or is_switch)


def _amount(text: str, name: str) -> float:
    from exact.values import as_fraction

    if text.strip().lower() == "inf":
        return float("inf")
    amount = as_fraction(text, name)
    if abs(amount) < 10**100:
        return float(amount)
    return float("inf") if amount > 0 else 0.0


def cautions_given() -> dict[str, None]:
    """The cautions of this run so far, in order."""
    given: dict[str, None] = click.get_current_context().meta.setdefault(__name__, {})
    return given


@contextmanager
def _cautions_printed() -> Iterator[None]:
    """Print each caution once on standard error, under the result. A refusal stays one line."""
    from exact.results import printable

    given, show_other = cautions_given(), warnings.showwarning

    def collect(message: Warning | str, category: type[Warning], *where: Any) -> None:
        if issubclass(category, Caution):
            given[str(message)] = None
        else:
            show_other(message, category, *where)

    with warnings.catch_warnings(action="always", category=Caution):
        warnings.showwarning = collect  # type: ignore[assignment]
        yield
    for text in given:
        click.echo(f"exact: caution: {printable(text)}", err=True)
