"""Kernels compiled by numba, with a cache on disk that can never stop a computation."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from exact.runtime import source
from exact.runtime.budget import paused

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Options for kernels that allocate nothing. Counting references would cost more than the work.
UNCHECKED = {"_nrt": False, "error_model": "numpy"}


def compiled(**options: Any) -> Callable[[Kernel], Kernel]:
    """`numba.njit(cache=True, nogil=True, **options)`, but a stale or damaged cache is unused."""

    def decorate(function: Kernel) -> Kernel:
        kernel = numba.njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # No folder can be written to.
            kernel._cache = _ForgivingCache(function)
        # Compiling happens once after installing, and must not cost a job its answer.
        kernel._compile_for_args = paused()(kernel._compile_for_args)
        return cast(Kernel, kernel)

    return decorate


def subroutine(function: Kernel) -> Kernel:
    """Compile a function that only kernels call, and that allocates nothing.

    It gets no wrapper for Python, and no second copy for each constant that it is called with.
    Either would take far longer to compile than the function itself.
    """
    kernel = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **UNCHECKED)(function)
    template = kernel.get_call_template

    def for_plain_types(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return template(tuple(map(numba.types.unliteral, arguments)), keywords)

    kernel.get_call_template = for_plain_types
    return cast(Kernel, kernel)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    def _index_key(self, signature: object, codegen: object) -> object:
        # numba looks only at the kernel's own file, though it inlines code from others.
        sources = source.digest_with_imports(self._py_func.__code__.co_filename)
        return super()._index_key(signature, codegen), sources

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)
