"""Decorators that run a pytest test once for each test vector."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from exact.errors import InputError, MissingExtraError, quoted
from exact.reports.vectors import read_vectors, vectors
from exact.testing.vectors import (
    CheckVector,
    JointVector,
    ScoreVector,
    check_vectors_of,
    joint_vectors_of,
    score_vectors_of,
)

if TYPE_CHECKING:
    import pytest

File: TypeAlias = str | os.PathLike[str] | None
Vector: TypeAlias = ScoreVector | JointVector | CheckVector
Kind = TypeVar("Kind", ScoreVector, JointVector, CheckVector)

_current_vectors = cache(vectors)


def score_vectors(
    *scores: str, xfail: Mapping[str, str] | None = None, file: File = None
) -> "pytest.MarkDecorator":
    """Pass each ScoreVector of these `scores` (all by default) as the argument `vector`.

    `xfail` maps an id, a pattern such as `bdeu/unseen-*` or a flag to the reason why it fails.
    Such a test must fail: once it passes, pytest reports it. `file` pins a saved set of vectors.
    An unknown score, or a key of `xfail` that matches nothing, is an InputError.

    >>> @score_vectors("k2")
    ... def test_k2(vector):
    ...     vector.check(vector.case.expected("k2"))
    """
    found = _read(file, score_vectors_of)
    return _parametrize(_chosen(found, [vector.score for vector in found], scores), xfail or {})


def joint_vectors(
    *measures: str, xfail: Mapping[str, str] | None = None, file: File = None
) -> "pytest.MarkDecorator":
    """Pass each JointVector of these `measures` (all by default) as the argument `vector`.

    `xfail`, `file` and the errors are as in `score_vectors`.

    >>> @joint_vectors("er")
    ... def test_joint(vector):
    ...     vector.check(vector.expected)
    """
    found = _read(file, joint_vectors_of)
    return _parametrize(_chosen(found, [vector.measure for vector in found], measures), xfail or {})


def check_vectors(
    *checks: str, xfail: Mapping[str, str] | None = None, file: File = None
) -> "pytest.MarkDecorator":
    """Pass each CheckVector of these `checks` (all by default) as the argument `vector`.

    A check is named as in an adapter, such as "cpdag" or "best/bic". `xfail`, `file` and the
    errors are as in `score_vectors`.

    >>> @check_vectors("equivalent")
    ... def test_equivalent(vector):
    ...     first, second = vector.arguments
    ...     vector.check(first == second)
    """
    found = _read(file, check_vectors_of)
    if not found:
        raise InputError(f"{quoted(file, 200)} is of version 1, which has no vectors of checks")
    return _parametrize(_chosen(found, [vector.name for vector in found], checks), xfail or {})


def _read(file: File, vectors_of: Callable[[dict[str, Any]], list[Kind]]) -> list[Kind]:
    if file is None:
        return vectors_of(_current_vectors())
    document = read_vectors(file)
    try:
        return vectors_of(document)
    except (KeyError, TypeError) as error:
        cause = f"a vector lacks the field {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{quoted(file, 200)} is damaged: {cause}") from None


def _chosen(found: Iterable[Vector], names: list[str], wanted: Sequence[str]) -> list[Vector]:
    for name in wanted:
        if name not in names:
            choices = ", ".join(dict.fromkeys(names))
            raise InputError(f"there are no vectors for {quoted(name)}; choose from {choices}")
    return [vector for vector, name in zip(found, names, strict=True) if name in (wanted or names)]


def _parametrize(chosen: list[Vector], xfail: Mapping[str, str]) -> "pytest.MarkDecorator":
    try:
        import pytest
    except ImportError:
        raise MissingExtraError.of("pytest", "testing") from None
    for key in xfail:
        if not any(_matches(key, vector) for vector in chosen):
            raise InputError(f"the expected failure {quoted(key, 80)} matches no chosen vector")
    parameters = []
    for vector in chosen:
        reasons = (reason for key, reason in xfail.items() if _matches(key, vector))
        marks = [pytest.mark.xfail(reason=reason, strict=True) for reason in reasons]
        parameters.append(pytest.param(vector, id=vector.id, marks=marks))
    return pytest.mark.parametrize("vector", parameters)


def _matches(key: str, vector: Vector) -> bool:
    return fnmatchcase(vector.id, key) or (isinstance(vector, ScoreVector) and key in vector.flags)
