"""A network as a table."""

from exact.networks.network import Network
from exact.reports import tabulate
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
