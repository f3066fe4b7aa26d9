"""Remember what is worked out from a value, such as a review, for as long as it lives."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Rest = ParamSpec("Rest")


def remembered(
    compute: Callable[Concatenate[Owner, Rest], Result],
) -> Callable[Concatenate[Owner, Rest], Result]:
    """Cache by the first argument's identity. `functools.cache` would keep its data for ever."""

    @wraps(compute)
    def cached(owner: Owner, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        # On the owner, since a weak mapping would never drop a result that refers to its owner.
        results = vars(owner).setdefault("_remembered", {})
        key = compute, *map(_hashable, (*args, *kwargs, *kwargs.values()))
        if key not in results:
            results[key] = compute(owner, *args, **kwargs)
        return results[key]

    return cached


def _hashable(argument: object) -> object:
    """Scripts give lists of columns."""
    return tuple(argument) if isinstance(argument, list) else argument
