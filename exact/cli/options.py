"""Flags that mean the same in every command. Numbers stay text until the library reads them."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import click
from click.core import ParameterSource

Command: TypeAlias = Callable[..., Any]

_COMMON = ("csv", "force", "max_seconds", "max_memory", "fastest_parent")
_MODEL_HELP = "k parents (symmetric, with --pr), or 2^k class-1 probabilities such as 0.9,0.2."

rows = click.option("-n", "--rows", "n", required=True, metavar="N", help="Rows in a dataset.")
optional_rows = click.option("-n", "--rows", "n", metavar="N", help="Rows in a dataset.")
pr = click.option(
    "--pr", metavar="P", help="The strength of symmetric models, such as 4/5; p stands for any."
)
shared = click.option(
    "--shared", default="0", metavar="S", help="Make the first S parents of both models the same."
)
seed = click.option("--seed", default="0", metavar="S", help="Seed of the random numbers [0].")
workers = click.option("--workers", metavar="COUNT", help="Processes to use [one per core].")


def with_flags(command: Command, *flags: Callable[[Command], Command]) -> Command:
    """`command` with these flags, listed in this order in its help."""
    for flag in reversed(flags):
        command = flag(command)
    return command


def network_argument(name: str, **settings: Any) -> Callable[[Command], Command]:
    """An argument that may name a network's file, with the flag that says how to read one."""
    return lambda command: with_flags(command, click.argument(name, **settings), fastest_parent)


def _set_fastest_parent(context: click.Context, flag: click.Parameter, order: Any) -> None:
    if order:
        from exact.networks.reading import fastest_parent_flag

        token = fastest_parent_flag.set(order)
        context.call_on_close(lambda: fastest_parent_flag.reset(token))


fastest_parent = click.option(
    "--fastest-parent",
    type=click.Choice(["first", "last"]),
    expose_value=False,
    callback=_set_fastest_parent,
    help="The order of rows in XDSL and UAI files [as the file shows].",
)


def refuse_flags(what: str, *allowed: str) -> None:
    """Refuse any flag that was typed, but for the common ones and those `allowed` with `what`."""
    context = click.get_current_context()
    for flag in context.command.params:
        is_typed = context.get_parameter_source(flag.name or "") is ParameterSource.COMMANDLINE
        if is_typed and isinstance(flag, click.Option) and flag.name not in (*allowed, *_COMMON):
            raise click.UsageError(f"{what} takes no {flag.opts[0]}")


def measure(command: Command, required: bool = True) -> Command:
    """-m, --alpha and --features, handed to the command as one `measure`."""

    @functools.wraps(command)
    def run(*, measure: str | None, alpha: str | None, features: str | None, **rest: Any) -> Any:
        from exact.measures.loading import load_measure

        if measure is None:
            if alpha is not None or features is not None:
                raise click.UsageError("--alpha and --features need a measure: give -m")
            return command(measure=None, **rest)
        return command(measure=load_measure(measure).using(alpha=alpha, features=features), **rest)

    return with_flags(
        run,
        click.option(
            "-m",
            "--measure",
            required=required,
            metavar="NAME",
            help="A measure such as er, xer, bdeu, k2, mdl or bic, or your own as FILE.py:NAME.",
        ),
        click.option("--alpha", metavar="A", help="The prior's equivalent sample size [1]."),
        click.option("--features", metavar="F", help="The number of features, for MDL."),
    )


optional_measure = functools.partial(measure, required=False)


def model_flags(**flags: dict[str, Any]) -> Callable[[Command], Command]:
    """One MODEL flag per keyword, with those click settings, and --pr. Hands over Models."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(*, pr: str | None, **given: Any) -> Any:
            from exact.models import Model

            def parse(name: str, text: str, strength: Any) -> Model:
                if text.strip() != "0":
                    return Model.parse(text, strength)
                if name != "rival" or getattr(given.get("measure"), "uses_theta", False):
                    raise click.UsageError("a model without parents needs its θ here, as in 0.8,")
                return Model.of(["1/2"])

            strength = None if pr is None else _strength(pr)
            for name in flags:
                if isinstance(given[name], tuple):
                    given[name] = tuple(parse(name, text, strength) for text in given[name])
                elif given[name] is not None:
                    given[name] = parse(name, given[name], strength)
            return command(**given)

        defaults: dict[str, Any] = {"required": True, "metavar": "MODEL"}
        declared = (click.option(f"--{name}", **defaults | more) for name, more in flags.items())
        return with_flags(run, *declared, pr)

    return decorate


def _strength(text: str) -> Any:
    from exact.values import as_probability

    if text.strip() != "p":
        return as_probability(text, "pr")
    import sympy

    return sympy.Symbol("p")


TRUTH = {"help": f"The model that generates the rows: {_MODEL_HELP}"}
RIVAL = {"help": "A model on other features, written like the truth, or 0 for no parents."}
_RIVALS = {"multiple": True, "help": "A rival, written like the truth. Repeat it for a mixture."}

truth_and_rival = model_flags(truth=TRUTH, rival=RIVAL)
_MODELS = {"nargs": 2, "metavar": "MODEL MODEL", "help": f"Two models, each {_MODEL_HELP}"}
models = model_flags(models=_MODELS)
prior = click.option(
    "--prior", default="1/2", metavar="P", help="The chance that the first model is true [1/2]."
)


def truth_and_rivals(command: Command) -> Command:
    shares = click.option(
        "--shares", metavar="A,B,...", help="How common each kind of rival is [equally]."
    )
    shared = click.option(
        "--shared", default="0", metavar="S", help="Give every rival the truth's first S parents."
    )
    models = model_flags(truth=TRUTH, rival=_RIVALS)
    return with_flags(command, models, shares, shared)


space = click.option("-q", "--space", "q", metavar="Q", help="The number of models in the space.")


def models_or_networks(command: Command) -> Command:
    """--models, or two network files and --child, handed over as `models` and `child`."""

    @functools.wraps(command)
    def run(*, networks: tuple[str, ...], models: Any, child: str | None, **given: Any) -> Any:
        if (len(networks), bool(child), bool(models)) not in ((2, True, False), (0, False, True)):
            raise click.UsageError("give either --models, or two network files and --child")
        return command(models=models or networks, child=child, **given)

    return with_flags(
        run,
        network_argument("networks", nargs=-1, metavar="[NETWORK NETWORK]"),
        model_flags(models=_MODELS | {"required": False}),
        click.option("--child", metavar="NAME", help="With two networks: the variable to score."),
    )
