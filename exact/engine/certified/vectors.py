"""A type for compiled kernels: four complex numbers that go through each operation together.

A vector is two vector registers, of real and of imaginary parts. In memory it is a row of eight
floats. Its arithmetic is IEEE 754, in the order written.
"""

# mypy: disable-error-code="import-untyped, misc, untyped-decorator"

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from exact.runtime.arrays import Floats

Vector: TypeAlias = Any  # It exists only inside compiled code.

LANES = 4
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_PAIR = ir.ArrayType(_VECTOR, 2)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Vector")


_COMPLEX_VECTOR = _Vector()


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _PAIR)


def vectors(count: int) -> Floats:
    """Workspace for `count` vectors, each on a cache line of its own."""
    floats = np.empty((count + 1) * 2 * LANES)
    start = -floats.ctypes.data % 64 // 8
    return floats[start : start + count * 2 * LANES].reshape(count, 2 * LANES)


def _join(builder: Any, real: Any, imaginary: Any) -> Any:
    return builder.insert_value(builder.insert_value(_PAIR(None), real, 0), imaginary, 1)


def _parts(builder: Any, value: Any) -> list[Any]:
    """The real and imaginary vectors of a vector, or of a number copied to every lane."""
    is_real = value.type == _VECTOR.element
    parts = [value] if is_real else [builder.extract_value(value, part) for part in (0, 1)]
    if value.type == _PAIR:
        return parts
    firsts = [builder.insert_element(_VECTOR(None), part, ir.IntType(32)(0)) for part in parts]
    everywhere = ir.VectorType(ir.IntType(32), LANES)(None)
    return [builder.shuffle_vector(first, first, everywhere) for first in firsts]


def _addresses(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    first = builder.mul(arguments[1], arguments[1].type(2 * LANES))
    starts = [builder.add(first, first.type(offset)) for offset in (0, LANES)]
    return [builder.bitcast(builder.gep(data, [each]), _VECTOR.as_pointer()) for each in starts]


@intrinsic
def load(_: Any, rows: Any, index: Any) -> Any:
    """The vector in row `index` of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addresses = _addresses(context, builder, signature, arguments)
        return _join(builder, *(builder.load(each, align=8, typ=_VECTOR) for each in addresses))

    return _COMPLEX_VECTOR(rows, types.int64), emit


@intrinsic
def store(_: Any, rows: Any, index: Any, vector: Any) -> Any:
    """Write `vector` to row `index` of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        addresses = _addresses(context, builder, signature, arguments)
        for part, address in zip(_parts(builder, arguments[2]), addresses, strict=True):
            builder.store(part, address, align=8)

    return types.void(rows, types.int64, vector), emit


@intrinsic
def zero(_: Any) -> Any:
    return _COMPLEX_VECTOR(), lambda *_: _PAIR(None)


@intrinsic
def quarter_turn(_: Any, vector: Any) -> Any:
    """The vector times −i, exactly."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        real, imaginary = _parts(builder, arguments[0])
        return _join(builder, imaginary, builder.fneg(real))

    return _COMPLEX_VECTOR(vector), emit


@intrinsic
def conjugate(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        real, imaginary = _parts(builder, arguments[0])
        return _join(builder, real, builder.fneg(imaginary))

    return _COMPLEX_VECTOR(vector), emit


def _sum(builder: Any, a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any]:
    return builder.fadd(a, c), builder.fadd(b, d)


def _difference(builder: Any, a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any]:
    return builder.fsub(a, c), builder.fsub(b, d)


def _product(builder: Any, a: Any, b: Any, c: Any, d: Any = None) -> tuple[Any, Any]:
    if d is None:
        return builder.fmul(a, c), builder.fmul(b, c)
    fused = ("contract",)  # A fused multiply-add only leaves a rounding out.
    ac, bd, ad, bc = (builder.fmul(*pair, flags=fused) for pair in ((a, c), (b, d), (a, d), (b, c)))
    return builder.fsub(ac, bd, flags=fused), builder.fadd(ad, bc, flags=fused)


def _define(symbol: Callable[..., Any], formula: Callable[..., tuple[Any, Any]]) -> None:
    """Let `symbol` take a vector on its left, and a vector or a number on its right."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = (part for argument in arguments for part in _parts(builder, argument))
        return _join(builder, *formula(builder, *parts))

    type_callable(symbol)(
        lambda _: lambda left, right: _COMPLEX_VECTOR if left == _COMPLEX_VECTOR else None
    )
    for right in (_COMPLEX_VECTOR, types.complex128, types.float64):
        lower_builtin(symbol, _COMPLEX_VECTOR, right)(emit)


_define(operator.add, _sum)
_define(operator.sub, _difference)
_define(operator.mul, _product)
