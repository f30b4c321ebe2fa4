"""The one thread pool, and how long work is cancelled and reports progress."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from threading import Event
from typing import TypeVar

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


def checkpoint() -> None:
    event = _cancel.get()
    if event is not None and event.is_set():
        raise Cancelled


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
