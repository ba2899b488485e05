"""exact error: the Bayes error of a network's class, or the true error of a classifier."""

from typing import Any

import click

from exact.cli import network_options, options
from exact.cli.output import Output, output
from exact.cli.table_options import table_flags
from exact.errors import InputError, argument


@click.command("error")
@options.network_argument("source", metavar="NET")
@network_options.class_name
@click.option("--classifier", metavar="FILE", help="A fitted classifier, as another network file.")
@network_options.data
@click.option("--dag", metavar="DAG", help='What to fit, such as "[C][B|C]" [the true graph].')
@network_options.fit
@network_options.smoothing
@table_flags
@output()
def command(
    source: str,
    class_name: str | None,
    classifier: str | None,
    data: str | None,
    dag: str | None,
    fit: str | None,
    smoothing: str | None,
    reading: dict[str, Any],
    output: Output,
) -> None:
    """The exact error of predicting one variable of a network.

    By default this is the Bayes error, given all the other variables. With --classifier or
    --data it is the error of that classifier. NET is a network file, and the word "example"
    stands for a small built-in network.

    \b
    Examples:
      exact error example --class blight
      exact error net.bif --class C --data rows.csv --dag "[C][A|C][B|C]"
    """
    from exact import classifiers

    if classifier is not None and data is not None:
        raise InputError("give either --classifier or --data, not both")
    if data is None and (
        unused := network_options.typed(dag=dag, fit=fit, smoothing=smoothing) | reading
    ):
        raise InputError(f"{argument(next(iter(unused)))} needs --data, the rows to fit")
    network, class_name = network_options.network_and_class(source, class_name)
    fitted = None if classifier is None else classifiers.read_network(classifier)
    if data is not None:
        structure = network.structure if dag is None else network.structure.with_parents(dag)
        settings = network_options.typed(method=fit, smoothing=smoothing)
        sample = classifiers.read_sample(data, structure, **reading)
        fitted = classifiers.fit(structure, sample, class_name=class_name, **settings)
    result = classifiers.true_error(network, class_name, fitted)
    output.show(result)
