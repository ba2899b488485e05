"""The candidates that a user names, checked; and the least that must be scored to rank them."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from exact.errors import InputError, argument, quoted
from exact.formats.dags import as_dag
from exact.formats.families import family, padded
from exact.graphs.dag import Dag
from exact.graphs.enumeration import all_dags, subsets
from exact.graphs.equivalence import cpdag
from exact.measures import BD0, Measure
from exact.measures.families import is_built_in, is_score_equivalent
from exact.networks.truths import Truth

MOST_DAG_VARIABLES = 5
MOST_POSSIBLE_PARENTS = 10


def named_candidates(
    child: object, parents: Iterable[object] | None, dags: Iterable[object] | None, every: bool
) -> tuple[Dag, ...]:
    """The parent sets or DAGs that were listed; none if `every` one is meant."""
    parent_sets, graphs = _each(parents), _each(dags)
    one, sets, whole, all_ = map(argument, ("child", "parents", "dags", "all_structures"))
    if bool(parent_sets) + bool(graphs) + every != 1:
        raise InputError(f"name the candidates by one of {sets} (with {one}), {whole} and {all_}")
    if not every and (child is None) != bool(graphs):
        raise InputError(f"{one} goes with {sets} or {all_}, and {sets} needs it")
    if len(parent_sets) > 1 and all(isinstance(each, str) and each for each in parent_sets):
        raise InputError(
            f"{sets} lists sets of parents: write [['A'], ['C']] for two candidates, "
            "or [['A', 'C']] for one"
        )
    found = padded([as_dag(graph) for graph in graphs])
    found += [family(child, () if each == "" else each) for each in parent_sets]  # type: ignore[arg-type]
    seen: set[Dag] = set()
    for dag in found:
        if differing := sorted(dag.keys() ^ found[0].keys()):
            name = quoted(differing[0])
            raise InputError(f"the DAGs must name the same variables, but only some name {name}")
        if dag.sorted() in seen:
            raise InputError(f"the candidate {quoted(dag, 80)} is listed twice")
        seen.add(dag.sorted())
    return tuple(found)


def every_candidate(truth: Truth, child: object) -> tuple[Dag, ...]:
    """Every DAG, or every set of the child's non-descendants."""
    if child is None:
        if len(truth.names) > MOST_DAG_VARIABLES:
            raise InputError(
                f"{len(truth.names)} variables have too many DAGs (the limit is "
                f"{MOST_DAG_VARIABLES} variables); list some, or give {argument('child')}"
            )
        return tuple(all_dags(truth.names))
    name = truth.variable(str(child)).name
    barred = (truth.dag or Dag()).descendants(name)
    others = [other for other in truth.names if other not in barred]
    if len(others) > MOST_POSSIBLE_PARENTS:
        raise InputError(
            f"{len(others)} possible parents make too many sets (the limit is "
            f"{MOST_POSSIBLE_PARENTS} parents); list some with {argument('parents')}"
        )
    return tuple(Dag({name: parents}) for parents in subsets(others))


def true_ones(truth: Truth, candidates: Sequence[Dag], are_dags: bool) -> tuple[bool, ...]:
    """Which are the true parent set, or Markov equivalent to the true DAG."""
    if truth.dag is None:
        return (False,) * len(candidates)
    if are_dags:
        true_class, names = cpdag(truth.dag), truth.dag.keys()
        return tuple(each.keys() == names and cpdag(each) == true_class for each in candidates)
    true_families = truth.dag.sorted().items()
    return tuple(each.sorted().items() <= true_families for each in candidates)


@dataclass(frozen=True)
class Groups:
    """Dags that tie on every dataset form a group, for which one representative is scored.

    A representative lacks the families that all representatives share, since those decide nothing.
    """

    representatives: tuple[Dag, ...]
    sizes: tuple[int, ...]
    true: tuple[bool, ...]
    of_candidate: tuple[int, ...]

    @staticmethod
    def of(candidates: Sequence[Dag], true: Sequence[bool], measure: Measure) -> "Groups":
        by_class = is_score_equivalent(measure)
        members: dict[Hashable, list[int]] = {}
        for at, each in enumerate(candidates):
            members.setdefault(cpdag(each) if by_class else at, []).append(at)
        groups = list(members.values())
        scored = [candidates[first].sorted().families for first, *_ in groups]
        # A shared factor of 0 would make all tie, so it cannot be left out.
        may_be_zero = measure.is_product and (measure == BD0 or not is_built_in(measure))
        shared = set() if may_be_zero else set(scored[0]).intersection(*scored)
        group_of = {at: number for number, group in enumerate(groups) for at in group}
        return Groups(
            tuple(Dag(f for f in each if f not in shared) for each in scored),
            tuple(map(len, groups)),
            tuple(true[group[0]] for group in groups),
            tuple(group_of[at] for at in range(len(candidates))),
        )


def _each(given: object) -> list[object]:
    if given is None:
        return []
    is_one = isinstance(given, str | Mapping | os.PathLike) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)  # type: ignore[call-overload]
