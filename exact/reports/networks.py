"""A network as a table."""

from exact.networks.network import Network
from exact.reports import itemize, tabulate
from exact.reports.table import Report


@tabulate.register
def _(network: Network) -> Report:
    structure = network.structure
    rows = [
        (variable.name, ", ".join(variable.states), ", ".join(parents))
        for variable, parents in zip(structure.variables, structure.dag.values(), strict=True)
    ]
    title = f"A network with {structure.parameters} free parameters"
    return Report(title, ("variable", "states", "parents"), rows, network.notes)


@itemize.register
def _(network: Network) -> Report:
    rows = [
        (variable.name, ", ".join(map("=".join, zip(parents, label, strict=True))), *entry)
        for variable, parents in zip(network.variables, network.structure.dag.values(), strict=True)
        for label, chances in network.table(variable.name).items()
        for entry in zip(variable.states, chances, strict=True)
    ]
    return Report("A network's probabilities", ("variable", "given", "state", "probability"), rows)
