"""The licences of all that a bundle holds, gathered from what is installed."""

import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"(^|/)(licen[cs]es?/|licen[cs]e|copying|notice)[^/]*$", re.IGNORECASE)
_COMMON = Path("/usr/share/common-licenses")
_SYSTEM = (("lib",), ("usr",))
_QT = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3. They are
separate files in _internal/PySide6, which you may replace. Their source is at
https://download.qt.io, and the licence is at https://www.gnu.org/licenses/lgpl-3.0.txt."""


def write_notices(target: Path, contents: list[tuple[str, str, str]]) -> None:
    """`contents` are PyInstaller's entries of name, source file and kind."""
    sources = {Path(source) for _, source, _ in contents if source}
    sections = {"Python": _python(), "Qt": _QT}
    for package in metadata.distributions():
        files = {Path(str(file.locate())): file for file in package.files or ()}
        if package.name != "texgui" and sources & files.keys():
            sources -= files.keys()
            named = package.metadata.get("License-Expression") or package.metadata.get("License")
            licences = (path for path, file in files.items() if _is_licence(str(file)))
            texts = [named or "", *map(_text, licences)]
            sections[f"{package.name} {package.version}"] = "\n\n".join(texts)
    sections |= _system_libraries(sources)
    rule = "=" * 78
    notices = (f"{rule}\n{name}\n{rule}\n\n{text.strip()}\n" for name, text in sections.items())
    target.write_text("\n".join(notices), encoding="utf-8")


def _is_licence(name: str) -> bool:
    return bool(_LICENCE_FILE.search(name)) and not name.endswith((".py", ".pyc"))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> str:
    places = (Path(metadata.__file__).parents[2], Path(sys.base_prefix))
    found = (_text(file) for place in places for file in place.glob("LICENSE.txt"))
    return next(found, "https://docs.python.org/3/license.html")


def _system_libraries(sources: set[Path]) -> dict[str, str]:
    """Those that came from Debian's packages, with the common licences that they refer to."""
    if not shutil.which("dpkg"):
        return {}
    names = [f"*/{source.name}" for source in sources if source.parts[1:2] in _SYSTEM]
    owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True).stdout
    packages = sorted({line.split(":")[0] for line in owners.splitlines()})
    files = {name: Path("/usr/share/doc", name, "copyright") for name in packages}
    files |= {str(file): file for file in sorted(_COMMON.glob("*")) if not file.is_symlink()}
    return {name: _text(file) for name, file in files.items() if file.exists()}
