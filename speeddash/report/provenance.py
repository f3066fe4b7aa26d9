"""What a reader needs in order to tell which data and which program gave a report."""

from importlib.metadata import version

from speeddash.reading.checksum import data_hash
from speeddash.review.review import Review


def provenance(review: Review) -> dict[str, str]:
    return {
        "Program": f"speeddash {version('speeddash')}",
        "Checksum of the responses as read (SHA-256)": data_hash(review.data),
    }
