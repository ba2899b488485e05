"""The paper's Monte Carlo estimates, as the frequencies that were counted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from exact.measures import Measure
from exact.values.symbolic import numeric
from proofs.checking.obligations import Frequency, Obligation, Sampled
from proofs.setting import chances, pair

Scores = tuple[str, str]


@dataclass(frozen=True)
class Simulation:
    """`runs` datasets of n rows from each of two symmetric models in turn."""

    measure: Measure | str
    n: int
    k: int
    k2: int
    pr: str
    runs: int

    def odds(self, scores: Scores) -> Fraction:
        return numeric(pair(self.measure, self.n, self.k, self.k2, self.pr).odds(*scores))

    def frequencies(self, scores: Scores) -> list[tuple[Frequency, Frequency]]:
        """The numerator and denominator of R, then those of R′.

        A denominator is counted among the runs in which the other model, true, has its score.
        """
        found = chances(self.measure, self.n, self.k, self.k2, self.pr, *scores)
        alone, runs = found.alone, self.runs
        return [
            (Frequency(alone[model], runs), Frequency(divisor, runs, alone[1 - model]))
            for model, divisor in enumerate(found.denominators)
        ]

    def estimates(self, printed: Mapping[Scores, tuple[str, str]]) -> Iterator[Obligation]:
        """`printed` gives the estimates of R and R′ at each score pair."""
        for scores, figures in printed.items():
            counted = self.frequencies(scores)
            for name, figure, parts in zip(("R", "R′"), figures, counted, strict=True):
                yield Sampled(f"{name} at ({', '.join(scores)}), pr = {self.pr}", figure, *parts)

    def command(self, scores: Scores) -> str:
        return (
            f"exact ratio -m {self.measure} -n {self.n} --models {self.k} {self.k2} "
            f"--pr {self.pr} --scores {' '.join(scores)}"
        )
