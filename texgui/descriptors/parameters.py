"""A parameter is declared once; its control, `-p` option, preset entry and check follow."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")

_TRUTH = {"true": True, "on": True, "yes": True, "1": True}
_TRUTH |= {"false": False, "off": False, "no": False, "0": False}


@dataclass(frozen=True, eq=False)
class Parameter:
    """The default's type is the parameter's: bool, int, float, str, or a tuple of choices."""

    default: Any
    label: str
    help: str
    low: float = 0
    high: float = 0
    step: float = 1
    unit: str = ""
    choices: tuple[Any, ...] = ()
    needs: tuple[str, Any] | None = None
    """It has an effect only while that other parameter has that value."""
    link: object | None = field(default_factory=object)
    """In the window, parameters with one link move together. None is no link."""
    maps_only: bool = False
    """It never changes the vector, so it is no part of an index's key."""

    def checked(self, name: str, value: Any) -> Any:
        """`value` in the parameter's own type. It may come as text, as typed after `-p`."""
        try:
            return self._converted(value)
        except (KeyError, OverflowError, TypeError, ValueError):
            raise ValueError(f"{name} must be {self.allowed()}, not {value!r}.") from None

    def allowed(self) -> str:
        listed = ", ".join(map(str, self.choices))
        match self.default:
            case bool():
                return "true or false"
            case tuple():
                return f"one or more of {listed}"
            case _ if self.choices:
                return f"one of {listed}"
            case int():
                return f"a whole number from {self.low:g} to {self.high:g}"
        return f"a number from {self.low:g} to {self.high:g}"

    def _converted(self, value: Any) -> Any:
        by_text = {str(choice): choice for choice in self.choices}
        match self.default:
            case bool():
                return _TRUTH[as_typed(value)]
            case tuple():
                parts = value.split(",") if isinstance(value, str) else np.ravel(value)
                return _some_of(self.choices, (by_text[as_typed(part)] for part in parts))
            case _ if self.choices:
                return by_text[as_typed(value)]
        number = float(value)
        whole = isinstance(self.default, int)
        if isinstance(value, bool) or not self.low <= number <= self.high or (whole and number % 1):
            raise ValueError
        return int(number) if whole else number


def as_typed(value: Any, joint: str = ",") -> str:
    """A parameter's value as it is written after `-p`."""
    if isinstance(value, tuple):
        return joint.join(map(as_typed, value))
    return str(value).strip().lower().removesuffix(".0")


def _some_of(choices: tuple[Any, ...], chosen: Iterable[Any]) -> tuple[Any, ...]:
    if not (found := set(chosen)):
        raise ValueError
    return tuple(choice for choice in choices if choice in found)


def parameter(default: Value, label: str, help: str, **details: Any) -> Value:
    """Declare a field of a descriptor. `details` are those of `Parameter`."""
    declared = Parameter(default, label, help, **details)
    return field(default=default, metadata={"parameter": declared})


def same_as(owner: type[Any], name: str, **changes: Any) -> Any:
    """Declare a field as another descriptor does, so that the two move together."""
    declared = replace(owner.parameters()[name], **changes)
    return field(default=declared.default, metadata={"parameter": declared})
