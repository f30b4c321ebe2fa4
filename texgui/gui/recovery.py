"""Keeps unsaved work on disk as it is done, so that a crash or a close loses none of it."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from texgui.gui.jobs import Runner
from texgui.gui.session import Session
from texgui.locations import config_folder
from texgui.project import Project
from texgui.project_file import SUFFIX, save_project

_MOST_KEPT = 30


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._folder = config_folder() / "unsaved"
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
        self._unsaved: Project | None = None
        self._runner = Runner(self, lambda _: None, self._failed)
        self._has_failed = False
        self._soon = QTimer(self, singleShot=True, interval=1000)
        self._soon.timeout.connect(self._write_now)
        self._begin()
        for old in self.left_behind()[_MOST_KEPT:]:
            old.unlink(missing_ok=True)

    def keep(self, unsaved: Project | None) -> None:
        """None says that all is saved."""
        if unsaved is not self._unsaved:
            self._unsaved = unsaved
            if not self._soon.isActive():
                self._soon.start()

    def leave_behind(self) -> None:
        """Finish the file in hand, which is then on offer, and go on in a new one."""
        self._soon.stop()
        self._runner.cancel()
        self._runner.join(5)
        _write(self._file, self._unsaved)
        self._lock.unlock()
        self._unsaved = None
        self._begin()

    def adopt(self, file: Path) -> None:
        """Go on in the file of the work that has been restored."""
        self._lock.unlock()
        self._begin(file)

    def close(self) -> None:
        self._soon.stop()
        self._lock.unlock()

    def left_behind(self) -> list[Path]:
        """Newest first. The files of windows that are still open are locked."""
        files = []
        for file in self._folder.glob(f"[!.]*{SUFFIX}"):
            lock = _lock_of(file)
            with suppress(OSError):
                files += [(file.stat().st_mtime_ns, file)] if lock.tryLock(0) else []
            lock.unlock()
        return [file for _, file in sorted(files, reverse=True)]

    def _begin(self, file: Path | None = None) -> None:
        self._file = file or self._folder / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock = _lock_of(self._file)
        self._lock.tryLock(0)

    def _write_now(self) -> None:
        file, unsaved = self._file, self._unsaved
        self._runner.run(lambda: _write(file, unsaved))

    def _failed(self, message: str) -> None:
        if not self._has_failed:
            self._has_failed = True
            self._session.complained.emit(f"Unsaved work cannot be kept safe. {message}")


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(f"{file}.lock")
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


def _write(file: Path, unsaved: Project | None) -> None:
    if unsaved is None:
        file.unlink(missing_ok=True)
    else:
        save_project(file, unsaved)
