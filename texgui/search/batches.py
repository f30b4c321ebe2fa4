"""Work on many files, in order and in batches: on all cores, or on a Dask cluster."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib import import_module
from itertools import cycle
from typing import Any, TypeVar

import texgui
from texgui.workers import CORES, checkpoint, parallel_map

In = TypeVar("In")
Out = TypeVar("Out")

_BATCH_SECONDS = 0.4
_BATCH_FILES = 2_048
_BATCH_BYTES = 2**26  # on disk; it limits how many large files are in memory at once
_QUICK_JOB = 1e-3
_MOST_PER_TASK = 64
_CONNECT_SECONDS = 10
_RESTART_SECONDS = 20  # how long a cluster may be without workers before the work is given up


def on_cores(
    work: Callable[[In], Out], jobs: Sequence[In], size_of: Callable[[In], int]
) -> Iterator[list[Out]]:
    """Batches start small, so that first results come soon, and grow to a set duration.

    On very quick jobs, threads can lose more by passing the interpreter's lock than they gain.
    So one thread is tried as well, and the faster way takes most of the batches.
    """
    start, count = 0, 2 * CORES
    seconds_each = {True: 0.0, False: _QUICK_JOB}
    for on_trial in cycle([False] * 5 + [True]):
        if start == len(jobs):
            return
        end, size = start, 0
        while end < min(start + count, len(jobs)) and size < _BATCH_BYTES:
            size, end = size + size_of(jobs[end]), end + 1
        quick, alone_is_faster = (
            seconds_each[False] < _QUICK_JOB,
            seconds_each[True] < seconds_each[False],
        )
        alone = quick and alone_is_faster != on_trial
        began = time.perf_counter()
        batch = _each(work, jobs[start:end]) if alone else parallel_map(work, jobs[start:end])
        seconds_each[alone] = (time.perf_counter() - began) / len(batch) + 1e-9
        count = int(min(4 * len(batch), _BATCH_SECONDS / seconds_each[alone], _BATCH_FILES))
        start, count = end, max(CORES, count - count % CORES)
        yield batch


def on_cluster(address: str, work: Callable[[In], Out], jobs: Sequence[In]) -> Iterator[list[Out]]:
    """The workers must see the same paths. Only a few batches for each wait at a time."""
    try:
        dask = import_module("distributed")
    except ImportError:
        raise ValueError("A scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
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
                waiting.append(
                    client.submit(_on_worker, texgui.__version__, work, batch, pure=False)
                )
                if len(waiting) >= 4 * threads:
                    yield _result(client, waiting.popleft(), address)
            while waiting:
                yield _result(client, waiting.popleft(), address)
        except dask.KilledWorker as error:
            raise OSError(f"Workers at {address} keep dying. Give them more memory.") from error
        except (CancelledError, dask.client.ClosedClientError, dask.comm.CommClosedError) as error:
            raise OSError(f"The scheduler at {address} has stopped. Start it again.") from error


def _each(work: Callable[[In], Out], jobs: Sequence[In]) -> list[Out]:
    results = []
    for job in jobs:
        checkpoint()
        results.append(work(job))
    return results


def _on_worker(version: str, work: Callable[[In], Out], jobs: Sequence[In]) -> list[Out]:
    if version != texgui.__version__:
        raise ValueError(f"A worker has texgui {texgui.__version__}. Install {version} there.")
    return _each(work, jobs)


def _result(client: Any, future: Any, address: str) -> Any:
    """Dask itself would wait for ever once the last worker has gone."""
    staffed = time.monotonic()
    while True:
        with suppress(TimeoutError):
            future.exception(timeout=0.2)
        checkpoint()
        if future.done():
            return future.result()
        if client.status == "running" and client.nthreads():
            staffed = time.monotonic()
        elif time.monotonic() - staffed > _RESTART_SECONDS:
            raise OSError(f"The cluster at {address} has lost its workers. Start them again.")
