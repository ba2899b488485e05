"""Has Coq compute lists of fractions, in such a way that its kernel checks what is printed."""

import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from proofs.formal.compiler import compile_module

# The cast leaves its check to Qed, where the kernel computes the printed values again.
_TACTIC = """Set Printing Depth 100000.
Ltac evaluate :=
  lazymatch goal with |- exists _, ?term = _ =>
    let result := eval vm_compute in term in
    idtac "values" result; exists result; vm_cast_no_check (erefl result)
  end.
"""


def evaluate(
    terms: Sequence[str], preamble: str, directory: Path, unfold: str = "idtac"
) -> list[list[Fraction]]:
    """The value of each of `terms`, a list of pairs of a numerator and a denominator.

    `preamble` imports what they need, which is already compiled in `directory`. The tactic
    `unfold` prepares each for computation. Raises `RejectedError` if Coq cannot compute them.
    """
    goals = "".join(
        f"Goal exists result, {term} = result. {unfold}; evaluate. Qed.\n" for term in terms
    )
    printed = compile_module("Evaluation", preamble + _TACTIC + goals, directory)
    values = []
    for answer in printed.split("values")[1:]:
        numbers = [int(digits) for digits in re.findall(r"-?\d+", answer)]
        values.append(list(map(Fraction, numbers[::2], numbers[1::2])))
    return values
