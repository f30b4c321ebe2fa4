"""The one thread pool, and how long work is cancelled and reports progress."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Event, Lock
from typing import Any, TypeVar

In = TypeVar("In")
Out = TypeVar("Out")

Progress = Callable[[int, int], None]
"""Called with (done, total), on the thread that started the work."""

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_pool = ThreadPoolExecutor(CORES, thread_name_prefix="texgui")
_cancel: ContextVar[Event | None] = ContextVar("cancel", default=None)


class Cancelled(Exception):
    """The work was stopped on request."""


def no_progress(done: int, total: int) -> None:
    """The default for work that nobody watches."""


@contextmanager
def cancellable(event: Event) -> Iterator[None]:
    """Inside this block, work raises `Cancelled` at its next checkpoint once `event` is set."""
    token = _cancel.set(event)
    try:
        yield
    finally:
        _cancel.reset(token)


class _SerialBlas(ContextDecorator):
    """Keeps BLAS to one thread inside a block or function.

    On small matrices its threads spin while they wait for each other, and beside a busy pool
    that makes them tens of times slower. The setting is the process's, so entries are counted.
    """

    def __init__(self) -> None:
        self._lock, self._entered = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._entered:
                self._limit = _blas().limit(limits=1)
            self._entered += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._entered -= 1
            if not self._entered:
                self._limit.restore_original_limits()


serial_blas = _SerialBlas()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def checkpoint() -> None:
    event = _cancel.get()
    if event is not None and event.is_set():
        raise Cancelled


def pause(seconds: float) -> None:
    """Wait, unless the work is cancelled meanwhile."""
    (_cancel.get() or Event()).wait(seconds)
    checkpoint()


def parallel_map(function: Callable[[In], Out], items: Sequence[In]) -> list[Out]:
    """`function` of each item, in order, on all cores, with a checkpoint before each.

    The caller works too and never waits for a pool thread to come free. So calls may nest, and
    a slider is answered while an index keeps the pool busy.
    """
    if len(items) == 1:
        checkpoint()
        return [function(items[0])]
    results: dict[int, Out] = {}
    waiting = iter(range(len(items)))

    def work() -> None:
        try:
            for index in waiting:
                checkpoint()
                results[index] = function(items[index])
        finally:
            # After a failure, leave nothing for the other threads to start.
            for _ in waiting:
                pass

    helpers = [_pool.submit(copy_context().run, work) for _ in range(min(CORES, len(items)) - 1)]
    try:
        work()
    finally:
        failures = [helper.exception() for helper in helpers if not helper.cancel()]
    for failure in filter(None, failures):
        raise failure
    return [results[index] for index in range(len(items))]
