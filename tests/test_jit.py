from numba.core import caching

from texgui.jit import kernel


def test_kernels_compile_where_no_cache_can_be_written(monkeypatch):
    """As in a read-only install with no home folder."""

    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(caching.os, "makedirs", refuse)
    doubled = kernel(lambda number: 2 * number)
    assert doubled(21) == 42 and doubled.stats.cache_path is None
