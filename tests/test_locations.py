import subprocess
import sys

from texgui.locations import cache_folder, lasts


def test_a_cache_that_cannot_be_written_is_stood_in_for_but_not_handed_out(tmp_path, monkeypatch):
    assert lasts(cache_folder())
    (tmp_path / "file").touch()
    monkeypatch.setenv("TEXGUI_CACHE", str(tmp_path / "file" / "cache"))
    assert cache_folder().is_dir()
    assert not lasts(cache_folder() / "samples")
    done = subprocess.run(
        [sys.executable, "-m", "texgui", "samples"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "TEXGUI_CACHE" in done.stderr
