"""Who is set aside: the absent, and those whom the user excludes."""

from dataclasses import replace

import numpy as np

from speeddash.errors import InputError
from speeddash.reading.files import limits
from speeddash.reading.files.table import Table
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.levels import level_key
from speeddash.reading.layout import People
from speeddash.reading.names import counted
from speeddash.responses import ANSWERED, Responses


def set_aside(draft: Draft, data: Responses, people: People, table: Table) -> Responses:
    """With the absent and the excluded marked as not included."""
    choices = draft.choices
    if data.item_names:
        absent = data.status.min(axis=1) > ANSWERED
    else:
        absent = data.examinees["time_used"].isna().to_numpy(copy=True)
    excluded = (
        people.ids.isin(choices.exclude_ids) if choices.exclude_ids else np.zeros_like(absent)
    )
    draft.known(choices.exclude_ids, list(people.ids[excluded]), "id", "exclude_ids")
    names = list(map(str, people.columns))
    grouping = draft.known(
        choices.exclude_groups, names, "group column", "exclude_groups", people.roles
    )
    for name, place in grouping.items():
        values = people.columns.iloc[:, place].array
        keys, unwanted = (
            list(map(level_key, v)) for v in (values.categories, choices.exclude_groups[name])
        )
        excluded |= np.isin(
            values.codes, list(draft.known(unwanted, keys, "group", "exclude_groups").values())
        )
    for _, column in people.columns.items():
        # Some vendors mark the absent in a column, and fill their rows with zeros.
        for level in column.cat.categories:
            if level.upper() in ("ABSENT", "ABS", "NO SHOW"):
                absent |= (column == level).to_numpy() & ~data.credit.any(axis=1)
    weight = data.examinees["weight"].to_numpy()
    if (bad := ~(weight >= 0) & ~(absent | excluded)).any():
        name = next(name for name, role in people.roles.items() if role == "weight")
        raise InputError(
            f"In {table.place(int(bad.argmax()))}, the weight '{name}' is not a number of 0 or "
            "more. Correct it, or give the column the role 'ignore' (option: roles)."
        )
    reasons = {
        "absent, with no answer at all" if draft.schema.items else "without a time": absent,
        "excluded": excluded & ~absent,
        "having a weight of 0": (weight == 0) & ~(absent | excluded),
    }
    kept = ~np.any(list(reasons.values()), axis=0)
    if kept.sum() < limits.MIN_EXAMINEES:
        raise InputError(
            f"Only {kept.sum()} of the {counted(len(kept), 'examinee')} can be used, and at least "
            f"{limits.MIN_EXAMINEES} are needed. Add examinees who have answers."
        )
    for reason, rows in reasons.items():
        if rows.any():
            draft.note(f"Set aside as {reason}: {counted(rows.sum(), 'examinee')}.")
    examinees = data.examinees.assign(included=kept, weight=np.where(weight > 0, weight, 0))
    return replace(data, examinees=examinees)
