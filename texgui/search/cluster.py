"""Runs the work on each file on a Dask cluster, whose workers see the same paths."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

import texgui
from texgui.workers import checkpoint

In = TypeVar("In")
Out = TypeVar("Out")

_MOST_PER_TASK = 64


def on_cluster(address: str, work: Callable[[In], Out], jobs: Sequence[In]) -> Iterator[list[Out]]:
    """`work` of each job, in order and in batches. Only a few batches a worker wait at a time."""
    try:
        dask = import_module("distributed")
    except ImportError:
        raise ValueError("A scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = dask.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OSError(f"No Dask scheduler answers at {address}. Check the address.") from error
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise OSError(f"The cluster at {address} has no worker. Start one with `dask worker`.")
        step = max(1, min(_MOST_PER_TASK, len(jobs) // (16 * threads)))
        waiting: deque[Any] = deque()
        try:
            for start in range(0, len(jobs), step):
                batch = jobs[start : start + step]
                waiting.append(client.submit(_each, texgui.__version__, work, batch, pure=False))
                if len(waiting) >= 4 * threads:
                    yield _result(waiting.popleft())
            while waiting:
                yield _result(waiting.popleft())
        except dask.KilledWorker as error:
            raise OSError(f"Workers at {address} keep dying. Give them more memory.") from error


def _each(version: str, work: Callable[[In], Out], jobs: Sequence[In]) -> list[Out]:
    if version != texgui.__version__:
        raise ValueError(f"A worker has texgui {texgui.__version__}. Install {version} there.")
    return [work(job) for job in jobs]


def _result(future: Any) -> Any:
    while not future.done():
        checkpoint()
        with suppress(TimeoutError):
            future.exception(timeout=0.2)
    checkpoint()
    return future.result()
