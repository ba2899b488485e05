"""Questions that compiled code puts to Python, and a cache of the answers.

A question is a sequence of integers, and an answer is up to three. A kernel that lacks something
asks for it and goes on, so that no kernel needs a way to stop and resume.
"""

# mypy: disable-error-code="import-untyped, untyped-decorator"

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from exact.runtime.arrays import Integers
from exact.runtime.compiling import subroutine

_ANSWER_LENGTH = 3
_SLOT_BITS = 18
_ENTRIES = 1 << 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# The places in `Memo.state`.
_LENGTH, _ANSWERED, _ENTRIES_USED, _SLOTS_USED = range(4)


class Memo(NamedTuple):
    """What a kernel holds. It writes `question`, calls `recall` or `ask`, and reads `answer`.

    `slots` is a hash table of places in `entries`. An entry is a length, a question and an answer.
    """

    question: Integers
    answer: Integers
    state: Integers
    slots: NDArray[np.int32]
    entries: Integers
    callback: int


class UnansweredError(Exception):
    """Ends a kernel whose question raised an error in Python."""


class Answerer:
    """Owns a `memo`, for one thread at a time. `reply` answers questions up to `longest` long."""

    def __init__(self, reply: Callable[[list[int]], Sequence[int]], longest: int) -> None:
        self._reply = reply
        self._error: BaseException | None = None
        self._callback = ctypes.CFUNCTYPE(None)(self._answer)
        self.memo = Memo(
            question=np.empty(longest, np.int64),
            answer=np.zeros(_ANSWER_LENGTH, np.int64),
            state=np.array([0, 0, 1, 0], np.int64),
            slots=np.zeros(1 << _SLOT_BITS, np.int32),
            entries=np.empty(_ENTRIES, np.int64),
            callback=ctypes.cast(self._callback, ctypes.c_void_p).value or 0,
        )

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Run kernels inside this block. It raises whatever `reply` raised in them."""
        try:
            yield
        except UnansweredError:
            error, self._error = self._error, None
            if error is None:
                raise
            raise error from None

    def _answer(self) -> None:
        memo = self.memo
        try:
            found = self._reply(memo.question[: memo.state[_LENGTH]].tolist())
            memo.answer[: len(found)] = found
            memo.state[_ANSWERED] = 1
        except BaseException as error:  # An error cannot pass through compiled code by itself.
            self._error = error


@intrinsic
def _call(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        function = ir.FunctionType(ir.VoidType(), []).as_pointer()
        builder.call(builder.inttoptr(arguments[0], function), [])

    return types.void(types.int64), emit


@subroutine
def ask(memo: Memo, length: int) -> None:
    """Have Python answer the first `length` numbers of the question."""
    memo.state[_LENGTH] = length
    memo.state[_ANSWERED] = 0
    _call(memo.callback)
    if not memo.state[_ANSWERED]:
        raise UnansweredError


@subroutine
def recall(memo: Memo, length: int) -> None:
    """Like `ask`, for a question whose answer never changes."""
    question, entries = memo.question, memo.entries
    mixed = np.uint64(length)
    for at in range(length):
        mixed = (mixed + np.uint64(question[at])) * _MIXER
        mixed ^= mixed >> np.uint64(29)
    slot: Any = np.int64((mixed * _MIXER) >> np.uint64(64 - _SLOT_BITS))
    while memo.slots[slot]:
        start = memo.slots[slot] + 1
        matched = 0
        if entries[start - 1] == length:
            while matched < length and entries[start + matched] == question[matched]:
                matched += 1
            if matched == length:
                for at in range(_ANSWER_LENGTH):
                    memo.answer[at] = entries[start + length + at]
                return
        slot = (slot + 1) % len(memo.slots)
    ask(memo, length)
    _keep(memo, length, slot)


@subroutine
def _keep(memo: Memo, length: int, slot: int) -> None:
    start = memo.state[_ENTRIES_USED]
    end = start + 1 + length + _ANSWER_LENGTH
    if end > len(memo.entries) or 2 * memo.state[_SLOTS_USED] > len(memo.slots):
        memo.slots[:] = 0
        memo.state[_ENTRIES_USED] = 1
        memo.state[_SLOTS_USED] = 0
        return
    memo.entries[start] = length
    for at in range(length):
        memo.entries[start + 1 + at] = memo.question[at]
    for at in range(_ANSWER_LENGTH):
        memo.entries[start + 1 + length + at] = memo.answer[at]
    memo.slots[slot] = start
    memo.state[_ENTRIES_USED] = end
    memo.state[_SLOTS_USED] += 1
