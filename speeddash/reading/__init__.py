"""Files to one frozen `Responses` value: reading, layout, scoring and checks."""

from speeddash.reading.choices import Choices, Question
from speeddash.reading.reading import Reading, examine, read, read_files
from speeddash.responses import Responses

__all__ = ["Choices", "Question", "Reading", "Responses", "examine", "read", "read_files"]
