"""The units of the times, and which of them cannot be right."""
