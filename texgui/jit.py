"""How loops are compiled: serial, without the GIL, and cached on disk."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_ALWAYS: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
_PASTED: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}


def _skip_blas_probe() -> None:
    """Before its first kernel, numba imports SciPy only to learn whether it has BLAS.

    No kernel here needs that, and it takes a sixth of the time to the first result.
    """
    probed = "scipy.linalg.cython_blas"
    if "scipy.linalg" not in sys.modules:
        sys.modules[probed] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[probed]


_skip_blas_probe()


def _compiled(function: Function, **options: Any) -> Function:
    options |= _ALWAYS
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
    """A piece of a kernel, pasted in so that the loop around it vectorises.

    It takes on the float semantics of its first caller, so share it within one kind of kernel.
    """
    return cast(Function, numba.njit(**_ALWAYS, **_PASTED)(function))
