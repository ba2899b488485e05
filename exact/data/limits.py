"""How large a file may be. The section "Limits" of docs/formats.md states each of these."""

from exact.errors import InputError

MOST_TABLE_BYTES = 500_000_000
MOST_WORKBOOK_BYTES = 100_000_000
MOST_LINES = 20_000_000
MOST_COLUMNS = 1_000_000
MOST_CELLS = 200_000_000
LONGEST_LINE = 20_000_000
MOST_DECLARED_STATES = 5_000_000
MOST_ROWS = 10**18
MOST_WEIGHT_DIGITS = 1_000
MOST_ACCENTS = 100


def require_at_most(most: int, found: int, what: str, name: str) -> None:
    """Refuse the file called `name` if it has more than `most` of `what`."""
    if found > most:
        raise InputError(f"{name} has over {most:,} {what}, which is the limit")
