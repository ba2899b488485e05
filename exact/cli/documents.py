"""JSON objects that more than one command prints."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exact.analysis.coherence.comparisons import RatioRow


def ratio_row(row: "RatioRow") -> dict[str, Any]:
    return {
        "scores": row.scores,
        "ratios": row.ratios,
        "odds": row.odds,
        "posterior": row.posterior,
        "coherent": row.coherent,
    }
