"""How large a graph or a network may be. "Limits" in docs/formats.md states each of these."""

from exact.errors import InputError, quoted

MOST_GRAPH_LINES = 2_000_000
MOST_CELLS_IN_LINE = 100_000
MOST_EDGES = 1_000_000
MOST_NETWORKX_CHARACTERS = 20_000_000
MOST_XML_ELEMENTS = 1_000_000
DEEPEST = 100
MOST_STATES = 1_000_000
MAX_TABLE_ENTRIES = 1 << 20
MOST_NETWORK_ENTRIES = 10_000_000


def require_within(most: int, found: int, what: str) -> None:
    """Raise an InputError if more than `most` of `what` were `found`."""
    if found > most:
        raise InputError(f"there are over {most:,} {what}, which is the limit")


def require_small_table(name: str, entries: int) -> None:
    """Raise an InputError if the table of `name` has too many `entries` to hold."""
    if entries > MAX_TABLE_ENTRIES:
        raise InputError(f"the table of {quoted(name)} has over {MAX_TABLE_ENTRIES:,} entries")
