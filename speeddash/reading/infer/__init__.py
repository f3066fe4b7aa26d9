"""Every guess about a study's files. The result is a `Schema`, or a `Question` for the user."""
