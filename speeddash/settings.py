"""Every choice that changes a fit."""

from dataclasses import dataclass

from speeddash.errors import InputError

MODELS = ("hybrid", "hybrid-1995", "irt", "time-limit")
CONSTRAINTS = ("beta", "linear-mean")


@dataclass(frozen=True)
class Settings:
    """With the data, these determine the results, so they key the cache."""

    model: str = "hybrid"
    by: tuple[str, ...] = ()
    """The columns whose crossed levels are the groups."""
    options: int | tuple[int, ...] | None = None
    """Answer options, for all items or for each; 0 is constructed response. None: as read."""
    minutes: float | str | tuple[float, ...] | None = None
    """The time limit: a number, a column's name, or one for each group. None: from group labels."""
    passages: tuple[int, ...] | None = None
    """Passage lengths in item order; 1 is an item that stands alone."""
    constraints: tuple[str, ...] = ()
    """For `hybrid-1995`: any of `CONSTRAINTS`."""
    window: int = 20
    """For `hybrid-1995`: how many late switch points there are, never switching included."""
    alpha: float = 1.0
    """For `time-limit`: the scale parameter."""
    estimator: str = "warm"
    """For `time-limit`: precision by "warm" (weighted likelihood) or "ml"."""

    def __post_init__(self) -> None:
        _require(self.model in MODELS, f"There is no model '{self.model}'.", _choose(MODELS))
        for name in self.constraints:
            _require(name in CONSTRAINTS, f"There is no constraint '{name}'.", _choose(CONSTRAINTS))
        twice = len(set(self.by)) < len(self.by)
        _require(not twice, "A column to compare by is named twice.", "Name each once.")
        options = self.options if isinstance(self.options, tuple) else (self.options,)
        for count in options if self.options is not None else ():
            _require(
                isinstance(count, int) and (count == 0 or count >= 2),
                f"An item cannot have {count!r} answer options.",
                "Give a whole number from 2, or 0 for constructed response.",
            )
        for length in self.passages or ():
            _require(
                isinstance(length, int) and length >= 1,
                f"A passage cannot have {length!r} items.",
                "Give whole numbers from 1, in item order.",
            )
        _require(
            isinstance(self.window, int) and self.window >= 2,
            f"A window of {self.window!r} switch points holds no switching.",
            "Give a whole number from 2.",
        )


def _require(condition: bool, fault: str, remedy: str) -> None:
    if not condition:
        raise InputError(f"{fault} {remedy}")


def _choose(names: tuple[str, ...]) -> str:
    return f"Choose from {', '.join(names)}."
