"""How loops are compiled: serial, without the GIL, and cached on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _compiled(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # a read-only install with no home folder has nowhere to cache
        return cast(Function, numba.njit(**options)(function))


def kernel(function: Function) -> Function:
    """Compile with exact float semantics. Kernels check no bounds, so their callers must."""
    return _compiled(function)


def summing_kernel(function: Function) -> Function:
    """Compile with sums free to be reordered, so that they vectorise. Not for deciding ties."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz"})


def inline(function: Function) -> Function:
    """A piece of a kernel, pasted into its caller so that the loop around it vectorises."""
    return cast(Function, numba.njit(inline="always")(function))
