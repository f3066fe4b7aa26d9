"""A report on a timed test in two sections, of which the first is far too short."""

from functools import cache

import speeddash
from speeddash.findings.deck import Deck
from speeddash.report.contents import Report
from speeddash.simulation.clock.sections import simulate_sections


@cache
def battery():
    return simulate_sections({"Reading": {"short": 0.7}, "Maths": {}}, examinees=300, items=20)


@cache
def sectioned():
    review = speeddash.analyze(battery().responses(times=True), minutes=battery().minutes)
    return Report(review, deck=Deck("Two sections"))
