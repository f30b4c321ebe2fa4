"""Work on many files, in order and in batches: on all cores, or on a Dask cluster."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

import texgui
from texgui.workers import CORES, checkpoint, parallel_map

In = TypeVar("In")
Out = TypeVar("Out")

_BATCH_SECONDS = 0.4
_BATCH_FILES = 2_048
_BATCH_BYTES = 2**26  # on disk; it limits how many large files are in memory at once
_MOST_PER_TASK = 64


def on_cores(
    work: Callable[[In], Out], jobs: Sequence[In], size_of: Callable[[In], int]
) -> Iterator[list[Out]]:
    """Batches start small, so that first results come soon, and grow to a set duration."""
    start, count = 0, 2 * CORES
    while start < len(jobs):
        end, size = start, 0
        while end < min(start + count, len(jobs)) and size < _BATCH_BYTES:
            size, end = size + size_of(jobs[end]), end + 1
        began = time.monotonic()
        batch = parallel_map(work, jobs[start:end])
        growth = min(4, _BATCH_SECONDS / (time.monotonic() - began + 1e-3))
        count = CORES * max(1, int(min(growth * len(batch), _BATCH_FILES)) // CORES)
        start = end
        yield batch


def on_cluster(address: str, work: Callable[[In], Out], jobs: Sequence[In]) -> Iterator[list[Out]]:
    """The workers must see the same paths. Only a few batches for each wait at a time."""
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
