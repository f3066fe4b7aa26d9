"""A small made-up file that shows staff the plainest layout."""

import numpy as np

ITEMS, EXAMINEES = 40, 12


def template_csv() -> str:
    """Raw answers under a key row, with skipped items and unfinished tests left blank."""
    random = np.random.default_rng(0)
    key = random.choice(list("ABCD"), ITEMS)
    rows = [["id", "limit", "site", *(f"Q{n + 1}" for n in range(ITEMS))], ["KEY", "", "", *key]]
    for n in range(EXAMINEES):
        answers = np.where(random.random(ITEMS) < 0.6, key, random.choice(list("ABCD"), ITEMS))
        answers[random.random(ITEMS) < 0.03] = ""
        answers[ITEMS - n // 2 if n % 3 == 1 else ITEMS :] = ""
        limit, site = ("50 min", "60 min")[n % 2], ("North", "South")[n // 6]
        rows.append([f"example-{n + 1:02}", limit, site, *answers])
    return "".join(",".join(row) + "\n" for row in rows)
