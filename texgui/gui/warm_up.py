"""numba compiles one kernel at a time, so those of the first screen go first."""

from functools import cache
from threading import Lock

import numpy as np

from texgui.descriptors.cdcp import Cdcp

_turn = Lock()


def warm_up() -> None:
    """Returns once CDCP's kernels are compiled or loaded. Other work calls it to let them pass."""
    with _turn:
        _compile()


@cache
def _compile() -> None:
    cdcp = Cdcp()
    for kind in (np.uint8, np.float32):
        cdcp.vector(cdcp.patch(np.eye(8, dtype=kind)))
