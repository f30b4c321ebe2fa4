from threading import Event

import pytest

from texgui.workers import Cancelled, cancellable, parallel_map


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
