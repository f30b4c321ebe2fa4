"""The values that a sweep gives a parameter."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from texgui.descriptors.base import Descriptor
from texgui.descriptors.parameters import Parameter, as_typed

MOST_VALUES = 128
_USUAL_VALUES = 6


class Axis(NamedTuple):
    name: str
    values: tuple[Any, ...]

    def __str__(self) -> str:
        """As `make_axis` reads it."""
        return ",".join(map(value_text, self.values))


def value_text(value: Any) -> str:
    """Commas part an axis's values, so the members of one value are joined by +."""
    return as_typed(value, "+")


def sweepable(descriptor: Descriptor) -> dict[str, Parameter]:
    """The parameters that change the vector, the descriptor's own first."""
    by_interest = sorted(
        descriptor.parameters().items(), key=lambda p: p[0] in Descriptor.parameters()
    )
    return {name: declared for name, declared in by_interest if not declared.maps_only}


def make_axis(descriptor: Descriptor, name: str, values: str | Iterable[Any] | None = None) -> Axis:
    """Text is a list such as `1,2,4`, or `FROM:TO:STEP`. Without values, a few usual ones."""
    name, known = name.strip().lower().replace("-", "_"), sweepable(descriptor)
    if name not in known:
        raise ValueError(f"{descriptor.name} has no {name!r} to vary. It has {', '.join(known)}.")
    declared = known[name]
    if values is None:
        values = _usual(declared)
    elif isinstance(values, str):
        values = _parsed(values, declared)
    elif not isinstance(values, Iterable):
        raise ValueError(f"Give {name} a list of values, not {values!r}.")
    checked = tuple(dict.fromkeys(declared.checked(name, value) for value in values))
    if not 1 <= len(checked) <= MOST_VALUES:
        raise ValueError(f"Give {name} 1 to {MOST_VALUES} values, such as 1,2,4 or 1:3:0.5.")
    return Axis(name, checked)


def _parsed(text: str, declared: Parameter) -> list[Any]:
    if ":" not in text:
        parts = text.replace(",", " ").split()
        return (
            [p.replace("+", ",") for p in parts] if isinstance(declared.default, tuple) else parts
        )
    try:
        start, end, step = map(float, text.split(":") + ["1"] * (text.count(":") == 1))
        count = min(math.floor((end - start) / step + 1e-9) + 1, MOST_VALUES + 1)
    except (ArithmeticError, ValueError):
        raise ValueError(f"Write a range as FROM:TO:STEP, such as 1:3:0.5, not {text!r}.") from None
    return [round(start + index * step, 9) for index in range(count)]


def _usual(declared: Parameter) -> Iterable[Any]:
    default = declared.default
    if isinstance(default, bool):
        return False, True
    if isinstance(default, tuple):
        return *((choice,) for choice in declared.choices), default
    if declared.choices:
        every = len(declared.choices) // (2 * _USUAL_VALUES) + 1
        return [c for n, c in enumerate(declared.choices) if n % every == 0 or c == default]
    reach = min(declared.high, max(3 * default, declared.low + 5 * declared.step))
    step = max(declared.step, 2.0 ** math.ceil(math.log2((reach - declared.low) / _USUAL_VALUES)))
    first = math.ceil((declared.low - default) / step)
    values = (round(default + index * step, 9) for index in range(first, first + _USUAL_VALUES))
    return [value for value in values if value <= declared.high]
