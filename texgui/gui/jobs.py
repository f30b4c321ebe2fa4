"""Runs work off the UI thread, and hands back only results that still matter."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from texgui.workers import Cancelled, cancellable, checkpoint

_NO_KEY = object()


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    stop: Event = field(default_factory=Event)
    has_shown: bool = False
    superseded: bool = False


class Runner(QObject):
    """One job at a time, and of those that wait, only the newest.

    `work` returns a result, or is a generator of several. `on_result` gets them on the UI thread,
    and `on_error` the message of a user's mistake. Any other error goes to the exception hook.
    """

    progressed = Signal(int, int)
    busy_changed = Signal(bool)
    _called = Signal(object, object, object)

    def __init__(
        self, parent: QObject, on_result: Callable[[Any], None], on_error: Callable[[str], None]
    ) -> None:
        super().__init__(parent)
        self._on_result, self._on_error = on_result, on_error
        self._key: object = _NO_KEY
        self._running: _Job | None = None
        self._waiting: _Job | None = None
        self._thread: Thread | None = None
        self._closed = False
        self.previewing = False
        """Set by the owner while what it shows is not yet the true result."""
        self._called.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def run(self, work: Callable[[], Any], key: object = _NO_KEY, *, live: bool = False) -> None:
        """Do nothing if `key` equals the last one. Otherwise replace the job in hand.

        If `live`, that job first shows one result, so that a fast drag cannot starve the view.
        """
        if self._closed or (key is not _NO_KEY and key == self._key):
            return
        self._key, self._waiting = key, _Job(work)
        if self._running is None:
            self._start_next()
            self.busy_changed.emit(True)
        elif live and not self._running.has_shown:
            self._running.superseded = True
        else:
            self._running.stop.set()

    def cancel(self) -> None:
        self._key, self._waiting = _NO_KEY, None
        if self._running:
            self._running.stop.set()

    def close(self) -> None:
        self._closed = True
        self.cancel()

    def join(self, seconds: float) -> bool:
        """Wait for the thread, and tell whether it has ended."""
        if self._thread:
            self._thread.join(seconds)
        return not (self._thread and self._thread.is_alive())

    def report(self, done: int, total: int) -> None:
        """A `Progress` for this runner's work."""
        self._called.emit(self._running, self._progress, (done, total))

    def _progress(self, counts: tuple[int, int]) -> None:
        self.progressed.emit(*counts)

    def _start_next(self) -> None:
        self._running, self._waiting = self._waiting, None
        if self._running:
            self._thread = Thread(target=self._work, args=[self._running], daemon=True)
            self._thread.start()

    def _work(self, job: _Job) -> None:
        try:
            with cancellable(job.stop):
                outcome = job.work()
                for result in outcome if isinstance(outcome, Generator) else [outcome]:
                    self._called.emit(job, self._show, [result])
                    if job.superseded:
                        break
                    checkpoint()
        except Cancelled:
            pass
        except (ValueError, OSError) as error:
            self._called.emit(job, self._on_error, str(error))
        except MemoryError:
            self._called.emit(job, self._on_error, "There is not enough memory. Try a region.")
        except Exception as error:
            self._called.emit(job, _raise, error)
        finally:
            self._called.emit(job, None, None)

    def _show(self, boxed: list[Any]) -> None:
        if job := self._running:
            job.has_shown = True
            if job.superseded:
                job.stop.set()
        self._on_result(boxed[0])

    def _receive(self, job: _Job, callback: Callable[[Any], None] | None, argument: Any) -> None:
        if callback is None:
            self._start_next()
            if not self.busy:
                self.busy_changed.emit(False)
        elif not job.stop.is_set():
            callback(argument)


def _raise(error: Exception) -> None:
    raise error
