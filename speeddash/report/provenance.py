"""What a reader needs in order to tell which data and which program gave a report."""

from datetime import date
from importlib.metadata import version

from speeddash.findings.deck import SIMULATED
from speeddash.memo import remembered
from speeddash.reading.checksum import data_hash
from speeddash.report.contents import Report

NOT_REAL = f"{SIMULATED}: these are not real examinees."

_checksum = remembered(data_hash)


def provenance(report: Report) -> dict[str, str]:
    facts = {
        "Study": report.deck.title,
        "Data": NOT_REAL * report.deck.simulated,
        "Program": f"speeddash {version('speeddash')}",
        "Checksum of the responses as read (SHA-256)": _checksum(report.review.data),
    }
    return {fact: value for fact, value in facts.items() if value}


def today() -> str:
    now = date.today()
    return f"{now.day} {now:%B %Y}"
