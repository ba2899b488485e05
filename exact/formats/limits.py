"""How large a graph or a network may be. "Limits" in docs/formats.md states each of these."""

from exact.errors import InputError, quoted

MAX_TABLE_ENTRIES = 1 << 20


def require_small_table(name: str, entries: int) -> None:
    """Raise an InputError if the table of `name` has too many `entries` to hold."""
    if entries > MAX_TABLE_ENTRIES:
        raise InputError(f"the table of {quoted(name)} has over {MAX_TABLE_ENTRIES:,} entries")
