"""The models on offer. Each is a folder beside this file."""

from speeddash.errors import InputError
from speeddash.methods import gradual, hybrid, hybrid_1995, irt, time_limit, timed
from speeddash.methods.method import Method

METHODS: dict[str, Method] = {
    each.METHOD.name: each.METHOD for each in (hybrid, timed, gradual, time_limit, hybrid_1995, irt)
}
"""By name, in the order of the menu. To add an entry is to offer a model everywhere."""


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(METHODS)}.")
    return METHODS[name]
