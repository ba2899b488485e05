"""Renamings of the variables' states that change neither the truth nor any score."""

import math
from itertools import permutations, product

import numpy as np

from exact.networks.joints import JointStates
from exact.runtime.arrays import Array

_MOST_TRIED = 1200
_MOST_STATES_MOVED = 1 << 19
MOST_MEMBERS = 128


def symmetries(joint: JointStates, fixed: set[str]) -> Array | None:
    """A group of permutations of the joint states, or None if only the identity is found.

    No measure sees the order of the cells, so a parent's states may be renamed. The variables in
    `fixed` keep theirs. So do the last ones, if there would be too many renamings to try or use.
    """
    free = [name for name in joint.names if name not in fixed and joint.size([name]) <= 6]
    most = min(_MOST_TRIED, _MOST_STATES_MOVED // len(joint.weights))
    while math.prod(math.factorial(joint.size([name])) for name in free) > most:
        free.pop()
    while free:
        group = _renamings(joint, free)
        if len(group) <= MOST_MEMBERS:
            return group if len(group) > 1 else None
        free.pop()
    return None


def _renamings(joint: JointStates, free: list[str]) -> Array:
    levels = np.unique(np.array(joint.weights, object), return_inverse=True)[1]
    codes, members = joint.cells(joint.names), []
    choices = [
        permutations(range(size)) if name in free else [range(size)]
        for name, size in zip(joint.names, joint.sizes, strict=True)
    ]
    for renaming in product(*choices):
        renamed = [np.array(new)[old] for new, old in zip(renaming, joint.states, strict=True)]
        moved = np.ravel_multi_index(renamed, joint.sizes)
        targets = np.searchsorted(codes, moved).clip(max=len(codes) - 1)
        if (codes[targets] == moved).all() and (levels[targets] == levels).all():
            members.append(targets)
    return np.unique(members, axis=0)
