"""How a descriptor is put to the test. Each field is an option of the same name."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, fields, replace
from numbers import Integral
from typing import Any, Self

from texgui.descriptors.base import Descriptor
from texgui.evaluation.protocols import PROTOCOLS
from texgui.search.distances import choose_distance
from texgui.search.elm import Elm
from texgui.search.feedback import choose_feedback
from texgui.search.pipeline import check_pipeline

CLASSIFIERS = ("nn", "elm")
MOST_ROUNDS = 20


@dataclass(frozen=True, kw_only=True)
class Settings:
    distance: str | None = None
    seed: int = 0
    elm_form: str = Elm.form
    elm_width: float | None = Elm.width
    elm_c: float = Elm.c
    elm_nodes: int = Elm.nodes

    def __post_init__(self) -> None:
        self._check_number("seed", 0)
        self.elm()

    def elm(self) -> Elm:
        form, width, c, nodes = self.elm_form, self.elm_width, self.elm_c, self.elm_nodes
        return Elm(form=form, width=width, c=c, nodes=nodes, seed=self.seed)

    @property
    def has_distance(self) -> bool:
        return True

    @property
    def has_elm(self) -> bool:
        raise NotImplementedError

    def suited_to(self, descriptor: Descriptor) -> Self:
        """With the distance named. One that does not suit the descriptor is refused."""
        if not self.has_distance:
            return self
        name = str(self.distance) if self.distance else None
        return replace(self, distance=choose_distance(descriptor, name).name)

    def values(self) -> dict[str, Any]:
        """Without the ELM's, where none is trained."""
        return {k: v for k, v in asdict(self).items() if self.has_elm or not k.startswith("elm_")}

    def changed_values(self) -> dict[str, Any]:
        defaults = {field.name: field.default for field in fields(self)}
        return {name: value for name, value in self.values().items() if value != defaults[name]}

    def _check_number(self, name: str, least: int, most: int = 10**9) -> None:
        value = getattr(self, name)
        if not isinstance(value, Integral) or not least <= int(value) <= most:
            raise ValueError(
                f"{name} must be a whole number from {least} to {most:,}, not {value!r}."
            )

    def _check_name(self, name: str, known: Collection[str]) -> None:
        if (value := getattr(self, name)) not in known:
            raise ValueError(f"There is no {name} {value!r}. Choose one of {', '.join(known)}.")


@dataclass(frozen=True, kw_only=True)
class Classification(Settings):
    classifier: str = "nn"
    protocol: str = "kfold"
    folds: int = 10
    grouped: bool = False
    """The tiles of one file stay in one fold."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_name("classifier", CLASSIFIERS)
        self._check_name("protocol", PROTOCOLS)
        self._check_number("folds", 2)
        if self.distance and self.has_elm:
            raise ValueError("The ELM has its own kernel and takes no distance. Leave that out.")

    @property
    def has_distance(self) -> bool:
        return not self.has_elm

    @property
    def has_elm(self) -> bool:
        return self.classifier == "elm"


@dataclass(frozen=True, kw_only=True)
class Retrieval(Settings):
    top: int = 25
    rounds: int = 2
    feedback: str = "elm"
    pipeline: str | None = None
    queries: int | None = None
    """A seeded sample of so many. None makes every image a query."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_number("top", 1)
        self._check_number("rounds", 0, MOST_ROUNDS)
        choose_feedback(self.feedback)
        if self.queries is not None:
            self._check_number("queries", 1)
        if self.pipeline:
            check_pipeline(self.pipeline)

    @property
    def has_elm(self) -> bool:
        return bool(self.pipeline)
