"""1S against 5CV and OFE against ELR, with the criterion held fixed.

Errors are compared, not RMSE, because the least error itself changes between OFE and ELR.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exact.classifiers.experiments.batches import Design, run_batches
from exact.classifiers.experiments.subjects import Subject
from exact.classifiers.learning.fitting import FITS, one_of
from exact.classifiers.learning.procedure import CRITERIA, SPLITS, Procedure
from exact.classifiers.selection.intervals import mean_estimate
from exact.errors import InputError, argument
from exact.results import Result
from exact.values import Estimate

DEFAULT_CRITERIA = ("BDe", "BV", "CE")
CONTRASTS = {
    "5CV - 1S (OFE)": ("5CV, OFE", "1S, OFE"),
    "5CV - 1S (ELR)": ("5CV, ELR", "1S, ELR"),
    "ELR - OFE (1S)": ("1S, ELR", "1S, OFE"),
    "ELR - OFE (5CV)": ("5CV, ELR", "5CV, OFE"),
}


@dataclass(frozen=True)
class Effect:
    """The true error of a criterion's picks under each procedure, and the paired differences."""

    criterion: str
    subject: str
    rows: int
    errors: Mapping[str, Estimate]
    differences: Mapping[str, Estimate]


@dataclass(frozen=True, repr=False)
class Effects(Result):
    """The effects for each subject, and `pooled` over all of them."""

    title: str
    design: Design
    procedures: tuple[Procedure, ...]
    by_subject: tuple[Effect, ...]
    pooled: tuple[Effect, ...]


def compare_procedures(
    title: str,
    subjects: Sequence[Subject],
    criteria: Sequence[str],
    settings: Mapping[str, Any],
    design: Design,
    **running: Any,
) -> Effects:
    """`settings` are shared, and may fix the fit or the split. `running` goes to `run_batches`."""
    names = list(dict.fromkeys(one_of(name, CRITERIA, "criterion") for name in criteria))
    ways = ({"fit": fit, "split": split, **settings} for fit in FITS for split in SPLITS)
    procedures = tuple(dict.fromkeys(Procedure(**way) for way in ways))
    if len(procedures) == 1:
        both = f"{argument('fit')} and {argument('split')}"
        raise InputError(f"with both {both} fixed, there is nothing to compare")
    results = run_batches(subjects, procedures, design, **running)

    def effect(name: str, label: str, among: Sequence[Subject], rows: int) -> Effect:
        errors = {
            str(way): [means["error"][name] for each in among for means in results[each, rows, way]]
            for way in procedures
        }
        differences = {
            contrast: mean_estimate(
                [a - b for a, b in zip(errors[one], errors[other], strict=True)]
            )
            for contrast, (one, other) in CONTRASTS.items()
            if one in errors and other in errors
        }
        means = {way: mean_estimate(values, 0.0, 1.0) for way, values in errors.items()}
        return Effect(name, label, rows, means, differences)

    cases = [(name, rows) for name in names for rows in design.rows]
    by_subject = [effect(name, one.label, [one], rows) for name, rows in cases for one in subjects]
    pooled = [effect(name, "all", subjects, rows) for name, rows in cases]
    return Effects(title, design, procedures, tuple(by_subject), tuple(pooled))
