"""What a model must say about itself, and the three steps that it must supply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any, Generic, TypeVar

from speeddash.conditions.sample import Sample
from speeddash.errors import InputError
from speeddash.methods.fit import Fit
from speeddash.progress import Progress
from speeddash.settings import Settings, Value

Estimates = TypeVar("Estimates")
Uncertainty = TypeVar("Uncertainty")

BLANKS_ONLY = "This model does not see guessing. Choose the HYBRID model to count it."


@dataclass(frozen=True)
class Setting:
    """One of a model's own settings. The page and the command line make a control for it."""

    name: str
    label: str
    help: str
    default: Value
    """Its type is that of every value. A tuple stands for any number of `choices`."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """The label of each value, unless the setting is a number."""
    above: float = 0
    """A number must exceed this."""

    @property
    def flag(self) -> str:
        """Its name on the command line and in an address, where several values repeat it."""
        return self.name.removesuffix("s") if isinstance(self.default, tuple) else self.name

    def checked(self, value: Any) -> Value:
        if not self.choices:
            whole = isinstance(self.default, int)
            number = isinstance(value, int if whole else int | float) and isfinite(value)
            if not (number and value > self.above):
                kind = "a whole number" if whole else "a number"
                raise InputError(
                    f"The setting {self.name} must be {kind} above {self.above:g}, not {value!r}."
                )
            return value if whole else float(value)
        several = isinstance(self.default, tuple)
        chosen = value if several and isinstance(value, tuple) else (value,)
        if unknown := [one for one in chosen if one not in self.choices]:
            raise InputError(
                f"There is no {self.flag} '{unknown[0]}'. Choose from {', '.join(self.choices)}."
            )
        return tuple(one for one in self.choices if one in chosen) if several else value


@dataclass(frozen=True, eq=False)
class Method(Generic[Estimates, Uncertainty]):
    """One model. The first two steps run in a worker, and their results are cached on disk, so
    those are made of arrays, numbers, text, tuples and frozen dataclasses."""

    name: str
    """As scripts and the command line spell it."""
    label: str
    """A few words, for a menu."""
    hint: str
    """A sentence or two for someone who is choosing a model."""
    title: str
    description: str
    """With `title`, the method as a report states it."""
    estimate: Callable[[Sample, Progress], Estimates]
    """Point estimates, which the page shows while it waits for the rest."""
    quantify: Callable[[Sample, Estimates, Progress], Uncertainty]
    """Intervals and tests."""
    fit: Callable[[Sample, Estimates, Uncertainty | None], Fit]
    """Puts the results together. It is quick, and runs wherever they are shown."""
    own: tuple[Setting, ...] = ()
    uses: tuple[str, ...] = ()
    """Those of the settings "options", "passages" and "minutes" that change its fit."""
    refusal: Callable[[Sample], str | None] = lambda sample: None
    """Why it cannot take these responses, if so. Nothing is fitted to find out."""
    sees_guessing: bool = False
    """Whether its curves count more than blanks."""
    reads_clock: bool = False
    """Whether it goes by times, and so can do without answers or a fixed order."""
    clears: bool = False
    """Whether it has been validated to say "meets", and to fail a limit on more than blanks."""
    caveat: str = "This model has not been validated to count more than blanks."
    """Why it does not clear a limit."""
    warm_up: Callable[[], object] = lambda: None
    """Compiles its kernels, or loads them from disk."""

    def refuses(self, sample: Sample) -> str | None:
        """`refusal`, after what holds for every model of answers."""
        if not (len(sample.data.items) or self.reads_clock):
            return "This file has no answers, only times. Use the timed model, with the minutes."
        if sample.data.order == "adaptive" and not self.reads_clock:
            return (
                "In an adaptive test the answers cannot show who ran out of time, since the items "
                "follow them. Use the timed model, with each item's time and the minutes."
            )
        return self.refusal(sample)

    def settled(self, settings: Settings) -> Settings:
        """With each of its own settings checked or at its default, and no other model's."""
        given = dict(settings.own)
        own = tuple((one.name, one.checked(given.get(one.name, one.default))) for one in self.own)
        return replace(settings, model=self.name, own=own)

    def fitted(self, settings: Settings) -> Settings:
        """Only the settings that change the fit, so that no other causes a refit."""
        unused: dict[str, Any] = {"options": None, "passages": None, "minutes": None}
        unused = {name: unset for name, unset in unused.items() if name not in self.uses}
        if "minutes" in unused:
            unused["section_minutes"] = ()
        return replace(self.settled(settings), **unused)
