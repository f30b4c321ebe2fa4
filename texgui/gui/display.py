"""On Linux, says why no window can open, where Qt would abort the process."""

import ctypes
import os
import sys

_XCB_PACKAGES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
}
_QT_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
}
HEADLESS = "The other commands need no display: see texgui --help."


def obstacle() -> str:
    """What keeps the window from opening, if that can be told before Qt starts."""
    if sys.platform != "linux":
        return ""
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return f"There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. {HEADLESS}"
    needed = _QT_PACKAGES | (_XCB_PACKAGES if platform == "xcb" else {})
    missing = [library for library in needed if not _loads(library)]
    if not missing:
        return ""
    return (
        f"The window needs {', '.join(missing)}. On Debian or Ubuntu, run: "
        f"sudo apt install {' '.join(needed[library] for library in missing)}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
