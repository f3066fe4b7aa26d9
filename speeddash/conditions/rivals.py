"""Another account of the same answers, which a verdict has to survive."""

from dataclasses import dataclass

from speeddash.arrays import Floats


@dataclass(frozen=True, eq=False)
class Rival:
    """Arrays are (cells, longest form) shares affected, if this account is the true one.

    A rival that was ruled out holds none, and changes nothing.
    """

    name: str
    """In plain words, as a heading."""
    result: str
    """A sentence on what was seen, whether or not that supports the rival."""
    remedy: str = ""
    """What would rule it out, other than adding times."""
    low: Floats | None = None
    """The share may be as low as this."""
    high: Floats | None = None
    """The share may be as high as this."""
    affected: Floats | None = None
    """Its own estimate. Beside `low`, no more than this is claimed, apart from the blanks."""
    points: Floats | None = None
    """(cells,) the most that time may have cost, in points for each examinee. A method leaves out
    the cost of blanks at the end, which the review adds."""
    forbids: bool = False
    """No band can hold all that it may hide, so it is a doubt, and no limit is cleared."""
    may_gain: bool = False
    """Whether such guesses can score as well as work, so that time may have cost no points."""
    unseen: bool = False
    """The answers do not show it, but are too few to rule it out."""

    @property
    def found(self) -> bool:
        return not self.unseen and (self.low is not None or self.high is not None)
