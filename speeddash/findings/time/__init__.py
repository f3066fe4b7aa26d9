"""How did they use the time? These findings read the file's times, under any model."""

from speeddash.findings.time import examinee, items, positions, rapid, used

PARTS = (
    used.time_used,
    used.score_by_time,
    positions.pace,
    positions.accuracy,
    rapid.rapid,
    items.item_time,
    examinee.examinee_pace,
)
