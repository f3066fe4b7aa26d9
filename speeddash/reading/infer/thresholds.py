"""Every number on which a decision about reading turns. Shares are from 0 to 1."""

# Shares that many rules use.

STRAY, FEW, SOME, MOST, NEARLY_ALL = 0.02, 0.1, 0.3, 0.8, 0.9
MAJORITY = 0.6

# Samples. A rule that needs no more looks at so many, spread over the file.

GLANCE = 200
"""Rows, to learn what a column holds."""
SAMPLE = 2_000
"""Examinees, to compare shares and correlations."""
LONG_SAMPLE = 200_000
"""Rows of a table with one row per answer."""
CROWD = 10
"""So many examinees do not do the very same thing by chance."""
SURE_Z = 3.5
"""Standard errors beyond which a difference is not chance."""

# Files and rows.

EDGE = 30
"""Titles and footers are looked for in this many rows."""
FOREIGN_SHARE = 0.4
"""A row with this share of cells unlike their columns' is a header or a summary."""
MOST_KEYS = 8
"""A table with more rows of answers holds examinees, and never a key for each form."""
TRIAL_BYTES, TRIAL_ROWS = 30_000_000, 2_000
"""A text file of this size is judged by its first rows before the rest is read."""

# Columns.

LONG_SERIES = 5
"""Numbered columns, or answers in a string, that are too many to be traits of the examinees."""
PLAINLY_WIDE = 8
"""Fewer columns of codes can also be the position, answer, key and points of one answer."""
FEW_CODES = 12
"""A column with more values holds no options or scores. If they are numbers, it is a measure."""
FEW_WORDINGS = 20
"""An item whose options are written out has at most so many different answers."""
FEW_LEVELS, MAX_LEVELS = 50, 1000
"""The most groups that can be compared, and the most that a column of groups can have."""
FEW_LIMITS = 10
"""A column of minutes with more values holds the time used, which is each examinee's own."""
EXTRA_SHARE, EXTRA_FACTORS = 0.2, (1.1, 3.0)
"""A limit that so few have, and that is so many times the usual one, is extra time."""
LEAST_LIMIT = 10
"""A number for extra time is a factor below this, and minutes from here on."""

# Scores.

LARGEST_FIRST_STEP = 5
"""A lone value above this among scores is a code, unless it is a round number."""
STEP_SLACK = 0.011
"""Scores are rounded, so 0.33 is a third."""
MOST_STEPS, ROUNDED_STEPS = 25, 10
"""Scores that need more equal steps than the first are rounded to the second."""
POINTS_AGREE = 0.03
"""Points on different items correlate at least so much on average. Options do not."""
ENOUGH_TO_SHOW_OPTIONS = 200
"""Among fewer examinees, a weak distractor can go unchosen."""
MOST_LETTERS = 6
"""With more options in all, items use different letters, such as A-D and F-J."""
LATE_RISE, LATE_MARGIN = 3, 0.05
"""An answer that is never right and grows so many times, and by this much, may be a blank."""
ABOVE_CHANCE = 1.15
"""Under the right key, examinees score at least so many times what guessing gives."""

# Forms, orders and sections.

MOST_FORMS = 200
"""With more orders than this, each examinee has their own."""
BEYOND_SKIPPING = 1e-8
"""The chance below which a whole group did not skip an item, but was not given it."""
FINISHERS = 5
"""If so many on a form answered an item, and nobody the next, the form ended there."""
PARTS_OF_A_QUESTION = 5
"""So many items in a row can be skipped as one."""
FAR_MORE = 5
"""A count that is so many times its neighbours' stands out."""
OTHER_ITEMS = 0.3
"""Where two groups' difficulties correlate below 1 less this, their items differ."""
LEAST_SHIFT = 0.4
"""And their difficulties differ with at least this standard deviation, in logits."""
TAILORED = 0.25
"""In an adaptive test, the next item tells this share of the variance of the score so far."""
SHORTEST_SECTION, MOST_SECTIONS = 5, 10
CUT_OFF_SHARE, NESTED_SHARE = 0.03, 0.7
"""A section ends where this share have a run of blanks, and most blanks before it run on to it."""

# Times, in seconds.

ITEM_SECONDS = (3, 500)
"""The typical time on an item lies within these."""
PACE_SECONDS = (3, 360)
"""And the typical time used, for each item, within these."""
TEST_SECONDS = (60, 8 * 3600)
"""And the typical time used within these."""
LIMIT_SHARES = (0.1, 1.5)
"""And, as a share of the limit, within these."""
ABSURD = 5
"""An attempt of so many times the upper quartile was left open."""
