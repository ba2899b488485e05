"""XMLBIF 0.3, as JavaBayes, Weka, pgmpy and pyAgrum write it."""

from exact.errors import quoted
from exact.formats.declarations import Declarations, Node, Numbers, Potential
from exact.formats.scanner import FormatError
from exact.formats.xml_elements import Element


def xmlbif_declarations(root: Element) -> Declarations:
    """What the element <BIF> declares. A fault is an InputError with its line."""
    network, nodes, potentials = root.one("network"), [], []
    for variable in network.all("variable"):
        if (kind := variable.attribute("type", "nature")).lower() != "nature":
            raise FormatError.at(variable.line, f"only chance nodes are read, not {quoted(kind)}")
        states = tuple(outcome.text for outcome in variable.all("outcome"))
        nodes.append(Node(variable.line, variable.one("name").text, states))
    for each in network.all("definition"):
        parents = tuple(given.text for given in each.all("given"))
        tables = [Numbers(table.line, table.text.split()) for table in each.all("table")]
        potentials.append(Potential(each.line, each.one("for").text, parents, by_row=tables))
    return Declarations(nodes, potentials)
