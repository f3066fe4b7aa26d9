"""Which tables hold responses, judged by what they hold and never by their names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from speeddash.errors import InputError
from speeddash.reading.choices import Question
from speeddash.reading.files import limits
from speeddash.reading.files.table import Table
from speeddash.reading.infer.design.item_map import role_by_headings
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.proposing import identity, ids_of
from speeddash.reading.infer.shapes.arranging import arrange
from speeddash.reading.infer.shapes.beside import is_measured
from speeddash.reading.infer.shapes.companions import family_of
from speeddash.reading.infer.tables.copies import is_copy, leave_copy
from speeddash.reading.infer.tables.loading import ask_to_leave_out, framed
from speeddash.reading.infer.tables.sequels import continues
from speeddash.reading.infer.tables.stacking import by_spelling, stack
from speeddash.reading.infer.thresholds import FEW, LONG_SERIES, MOST_KEYS
from speeddash.reading.layout import CHOSEN, Layout
from speeddash.reading.names import about, folded, listed, spelling
from speeddash.reading.schema import LONG


@dataclass(frozen=True, eq=False)
class Tables:
    responses: Table
    """All of them, one below the other."""
    maps: Sequence[Table]
    others: Mapping[Table, str]
    """As they came, each with its role, or "" while that is open."""


def sort_tables(draft: Draft, given: Mapping[Table, str]) -> Tables:
    choices, roles = draft.choices, dict(given)
    names = [table.name for table in roles]
    picked = {names[at] for at in draft.known(choices.sheets, names, "sheet", "sheets").values()}
    narrowed = {table.file for table in roles if table.name in picked}
    for table, role in given.items():
        if table.name in picked and not role:
            roles[table] = "responses"
        elif role in ("", "key") and len(roles) > 1 and (found := role_by_headings(table)):
            roles[table] = found
            draft.use_file(table.name, found, "It has a row for each item.")
    undecided = [t for t, role in roles.items() if not role and t.file not in narrowed]
    chosen = {t: framed(t, choices) for t, role in roles.items() if role == "responses"}
    if len(undecided) == 1 and not chosen:
        chosen = {undecided[0]: framed(undecided[0], choices)}
    elif undecided:
        chosen = _holding_responses(draft, undecided, chosen, roles)
    if not chosen:
        raise InputError(
            f"None of {listed(names)} holds responses. Add the file that has a row for each "
            "examinee or for each answer, or change a file's role (option: file_roles)."
        )
    for table in chosen:
        draft.use_file(table.name, "responses", CHOSEN if roles[table] else "It holds answers.")
    return Tables(
        stack([chosen[table] for table in given if table in chosen]),
        [table for table, role in roles.items() if role == "item map"],
        {
            t: role
            for t, role in roles.items()
            if t not in chosen and role not in ("item map", "ignore")
        },
    )


def _holding_responses(
    draft: Draft, undecided: Sequence[Table], chosen: Mapping[Table, Table], roles: dict[Table, str]
) -> dict[Table, Table]:
    """The framed tables of responses, `chosen` among them. `roles` gains those found on the way."""
    choices, frames = replace(draft.choices, items=()), dict(chosen)
    layouts: dict[Table, Layout | None] = dict.fromkeys(chosen)
    faults: dict[Table, InputError] = {}
    for table in [*chosen, *undecided]:
        try:
            frames[table] = frames.get(table) or framed(table, choices)
            if table in chosen or not holds_times(frames[table]):
                layouts[table] = arrange(frames[table], choices)
        except Question:
            layouts[table] = None
        except InputError as error:
            faults[table] = error
    answering = {t: layout for t, layout in layouts.items() if not layout or layout.items}
    if not (layouts := answering or layouts):
        raise faults[max(faults, key=len)] if faults else InputError(_ONLY_TIMES)
    main = max(layouts, key=lambda t: (t in chosen, len(frames[t]) * len(frames[t].columns)))
    main = next(t for t in layouts if t is main or continues(layouts[t], layouts[main]))
    headings = by_spelling(frames[main]).keys()
    found = {main: frames[main], **chosen}
    for table in undecided:
        shared = by_spelling(frames[table]).keys() & headings if table in frames else ()
        alike = len(shared) > max(len(headings) / 2, limits.MIN_ITEMS)
        wide = len(table.columns) > max(len(headings) / 2, LONG_SERIES) and len(table) > MOST_KEYS
        if table in faults and (alike or (wide and table not in frames)):
            raise ask_to_leave_out(table.name, faults[table])
        if table is main or table not in layouts:
            continue
        layout = layouts[table]
        if _holds_keys(frames[table], layout, layouts[main]):
            roles[table] = "key"
        elif continues(layouts[main], layout):
            roles[table] = "responses"
        elif twin := next((t for t in found if is_copy(frames[table], frames[t])), None):
            leave_copy(draft, table, twin)
            roles[table] = "ignore"
        elif alike or layout is None or len(layout.items) >= LONG_SERIES:
            found[table] = frames[table]
    for file in dict.fromkeys(table.file for table in found):
        sheets = [
            table for table in undecided if table in found and table.file == file != table.name
        ]
        if len(sheets) > 1 and not sheets[0].name.startswith(file):
            _ask_unless_conditions(sheets, layouts)
    return found


_ONLY_TIMES = "The files hold times, but no answers. Add the file of responses."


def holds_times(table: Table) -> bool:
    """Whether the columns hold measures, with hardly any that could be answers."""
    measured = sum(map(is_measured, table.columns))
    coded = sum(c.family not in ("text", "blank") and not is_measured(c) for c in table.columns)
    return measured >= limits.MIN_ITEMS and coded <= FEW * measured and len(table) > MOST_KEYS


def _holds_keys(table: Table, own: Layout | None, main: Layout | None) -> bool:
    """A few rows of raw answers are keys if labelled so, and examinees if they have ids."""
    answers = [item.answers for item in own.items] if own else list(table.columns)
    unfinished = answers[-1].tally[""] > len(table) / 2
    if (
        len(table) > MOST_KEYS
        or unfinished
        or family_of(answers) == "score"
        or (own and own.shape == LONG)
    ):
        return False
    labels = [c for c in (own.describing if own else ()) if len(c.used) == len(table)]
    if any(about(column.text(0), "key") for column in labels):
        return True
    ids = identity(main) if main else None
    if any(
        about(c.name, "id", "name") or (ids and folded(c.name) == folded(ids.name)) for c in labels
    ):
        return False
    if (
        len(table) == 1
        or not table.named
        or any(about(f"{c.name} {c.text(0)}", "form") for c in labels)
    ):
        return True
    if main and not main.describing:
        return False
    raise Question(
        f"'{table.name}' has {len(table)} rows of answers, and no ids. What does it hold?",
        "Give the file its role (option: file_roles).",
        {
            "Examinees' responses": {"file_roles": {table.name: "responses"}},
            "Answer keys": {"file_roles": {table.name: "key"}},
        },
    )


def _ask_unless_conditions(sheets: Sequence[Table], layouts: Mapping[Table, Layout | None]) -> None:
    """Sheets with the same items and different examinees are conditions of one study."""
    found = [layout for table in sheets if (layout := layouts[table])]
    ids = [set(ids_of(identity(layout), len(layout.table))) for layout in found]
    items = [{spelling(item.name) for item in layout.items} for layout in found]
    apart = sum(map(len, ids)) == len(set().union(*ids))
    if len(found) == len(sheets) and apart and set.intersection(*items):
        return
    names = [table.name for table in sheets]
    raise Question(
        f"The sheets {listed(names)} all look like responses. Which should be read?",
        "Name them (option: sheets).",
        {name: {"sheets": [name]} for name in names}
        | {"All of them, one for each condition": {"sheets": names}},
    )
