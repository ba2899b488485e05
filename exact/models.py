"""Models: a number of parents, and the probability of class 1 in each of their cells."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from exact.errors import InputError, argument, quoted
from exact.values import Number, as_integer, as_probability, exact_text
from exact.values.algebra.polynomials import is_expression
from exact.values.symbolic import Theta

MAX_PARENTS = 1000

Groups: TypeAlias = tuple[tuple[Theta, int], ...]


@dataclass(frozen=True, repr=False)
class Model:
    """A binary class that depends on `k` parents, each a fair and independent coin.

    The parents' values sort the rows into 2^k equally likely cells, and θ is a cell's probability
    of class 1. `pr` is the θ of a symmetric model, and None if the θ were listed. Build a model
    with `symmetric`, `of` or `parse`; a direct call with unchecked values raises InputError.

    >>> Model.symmetric(20, 0.8).groups
    ((Fraction(4, 5), 524288), (Fraction(1, 5), 524288))
    >>> Model.of(["0.9", "0.9", "0.9", "0.1"]).k
    2
    """

    k: int
    pr: Theta | None
    _listed: tuple[Theta, ...] = ()

    def __post_init__(self) -> None:
        is_symmetric = (
            self.pr is not None and not self._listed and not isinstance(self.pr, str | float)
        )
        whole = isinstance(self.k, int) and 0 <= self.k <= MAX_PARENTS
        if not whole or not (is_symmetric or (self.pr is None and len(self._listed) == self.cells)):
            raise InputError("build a model with Model.symmetric, Model.of or Model.parse")

    @staticmethod
    def symmetric(k: Number, pr: Number | Theta) -> "Model":
        """The model of `k` parents with θ = `pr` where an even number are 1, and else 1 − pr.

        `pr` may be a polynomial in one sympy symbol. Raises InputError unless k is from 1 to 1,000
        and a numeric pr from 0 to 1.

        >>> Model.symmetric(2, "4/5").theta(0b01)
        Fraction(1, 5)
        """
        return Model(as_integer(k, "a symmetric model's k", 1, MAX_PARENTS), _theta(pr, "pr"))

    @staticmethod
    def of(thetas: Iterable[Number | Theta]) -> "Model":
        """The model whose cells have these `thetas`; the first parent is the most significant bit.

        Raises InputError unless they are a list of 2^k probabilities.

        >>> Model.of([0.9, 0.9, 0.9, 0.1]).theta(0b11)
        Fraction(1, 10)
        """
        if isinstance(thetas, str):
            raise InputError("Model.of takes a list of probabilities; Model.parse reads text")
        if isinstance(thetas, Mapping | Set | bytes) or not isinstance(thetas, Iterable):
            kind = type(thetas).__name__
            raise InputError(f"Model.of takes a list of θ in the order of the cells, not a {kind}")
        listed = tuple(_theta(theta, "each θ") for theta in thetas)
        if len(listed).bit_count() != 1:
            raise InputError(
                f"a model needs 2^k values of θ (1, 2, 4, 8, ...), but {len(listed)} were given"
            )
        return Model(len(listed).bit_length() - 1, None, listed)

    @staticmethod
    def parse(text: str, pr: Number | Theta | None = None) -> "Model":
        """The model that `text` names, as on the command line.

        That is `3` (symmetric, with `pr`), `0.9,0.2` (a list of θ) or `0.8,` (no parents). Raises
        InputError for anything else.

        >>> Model.parse("3", pr=0.8), Model.parse("0.8,").k
        (Model.symmetric(3, '4/5'), 0)
        """
        text = str(text)
        if "," in text:
            return Model.of(text.strip().removesuffix(",").split(","))
        try:
            k = as_integer(text, "k", 1, MAX_PARENTS)
        except InputError:
            raise InputError(
                f"a model is a number of parents from 1 to {MAX_PARENTS}, or a list of θ such as "
                f"0.9,0.2 (or 0.8, for no parents), not {quoted(text)}"
            ) from None
        if pr is None:
            raise InputError(f"the symmetric model {k} needs {argument('pr')}")
        return Model.symmetric(k, pr)

    @property
    def cells(self) -> int:
        """The number of cells, 2^k."""
        return 1 << self.k

    @property
    def groups(self) -> Groups:
        """The distinct θ values, each with its number of cells."""
        return self.groups_within(0, 0)

    @property
    def is_symbolic(self) -> bool:
        return any(not isinstance(theta, Fraction) for theta, _ in self.groups)

    @property
    def mean(self) -> Theta:
        """The probability of class 1 when nothing is known of the parents."""
        return _theta(sum(theta * count for theta, count in self.groups) / self.cells, "θ")

    def theta(self, cell: int) -> Theta:
        """The probability of class 1 in the cell whose parents' bits spell `cell`."""
        if self.pr is None:
            return self._listed[cell]
        return 1 - self.pr if cell.bit_count() % 2 else self.pr

    def groups_within(self, shared: int, state: int) -> Groups:
        """`groups` for the cells whose first `shared` parents spell `state`."""
        size = 1 << (self.k - shared)
        if self.pr is None or size == 1:
            cells = range(state * size, (state + 1) * size)
            return tuple(Counter(self.theta(cell) for cell in cells).items())
        if self.pr == 1 - self.pr:
            return ((self.pr, size),)
        return ((self.pr, size // 2), (1 - self.pr, size // 2))

    def __str__(self) -> str:
        if self.pr is not None:
            strength = _text(self.pr)
            return f"k = {self.k}" if strength == "pr" else f"k = {self.k}, pr = {strength}"
        return f"θ = ({', '.join(map(_text, self._listed))})"

    def __repr__(self) -> str:
        if self.pr is not None:
            return f"Model.symmetric({self.k}, {_text(self.pr)!r})"
        return f"Model.of({[_text(theta) for theta in self._listed]})"


def require_models(models: Iterable[object]) -> None:
    if not all(isinstance(model, Model) for model in models):
        raise InputError("a model must be a Model, such as Model.symmetric(3, '4/5')")


def _theta(value: Any, name: str) -> Theta:
    if not is_expression(value):
        return as_probability(value, name)
    expanded = value.expand()
    if not expanded.free_symbols:
        return as_probability(expanded, name)
    polynomial = expanded.as_poly(*expanded.free_symbols)
    rational = polynomial is not None and (polynomial.domain.is_ZZ or polynomial.domain.is_QQ)
    if len(expanded.free_symbols) > 1 or not rational:
        raise InputError(f"a symbolic {name} must be a rational polynomial in one symbol")
    symbolic: Theta = expanded
    return symbolic


def _text(theta: Theta) -> str:
    return exact_text(theta) if isinstance(theta, Fraction) else str(theta)


def shared_states(models: Sequence[Model], shared: int) -> Counter[tuple[Groups, ...]]:
    """How many states of the first `shared` parents hold each choice of the models' cells."""
    # In a symmetric model only a state's parity matters, so states 0 and 1 stand for all.
    listed = 2 if shared and all(model.pr is not None for model in models) else 1 << shared
    kinds: Counter[tuple[Groups, ...]] = Counter()
    for state in range(listed):
        kind = tuple(model.groups_within(shared, state) for model in models)
        kinds[kind] += (1 << shared) // listed
    return kinds
