from threading import Event

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from texgui.workers import Cancelled, cancellable, parallel_map, serial_blas


def test_nested_maps_keep_their_order_and_do_not_wait_on_each_other():
    products = parallel_map(lambda a: parallel_map(lambda b: a * b, range(20)), range(20))
    assert products == [[a * b for b in range(20)] for a in range(20)]
    assert parallel_map(abs, []) == []


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        parallel_map(lambda number: 1 / number, range(-50, 50))


def test_cancelling_stops_at_the_next_item():
    stop, started = Event(), []
    with cancellable(stop), pytest.raises(Cancelled):
        parallel_map(lambda number: (started.append(number), stop.set()), range(1000))
    assert len(started) < 1000


def test_blas_is_serial_inside_the_block_and_as_before_after_it():
    def threads():
        return [
            library["num_threads"]
            for library in threadpool_info()
            if "numpy" in library["filepath"]
        ]

    np.eye(2) @ np.eye(2)
    before = threads()
    with serial_blas:
        with serial_blas:
            pass
        assert set(threads()) <= {1}
    assert threads() == before
