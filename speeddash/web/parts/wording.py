"""The page's names for the reading choices. A message names these, and never an option."""

import re

CONTROLS = {
    "key": "Answer key",
    "key_row": "Row of the key",
    "own_key": "The file's own key",
    "trust_key": "A key that scores at chance",
    "items": "First and last item",
    "roles": "Columns",
    "codes": "Codes",
    "partial": "Partial credit",
    "scored": "Digits are points",
    "endings": "Blank endings that a group shares",
    "orders": "Forms with their own order",
    "same_items": "The same items on every form",
    "different_items": "Different items under the same headings",
    "sort_items": "Sequence of the items",
    "order": "Order of testing",
    "sections": "Sections",
    "one_clock": "One clock for the whole test",
    "item_edits": "Item map",
    "item_time_unit": "Unit of the item times",
    "time_used_unit": "Unit of the time used",
    "running_clock": "What the item times are",
    "options": "Answer options",
    "exclude_items": "Excluded items",
    "exclude_ids": "Excluded examinees",
    "exclude_groups": "Groups set aside",
    "file_roles": "Roles of the files",
    "sheets": "Sheets with responses",
    "header": "Row of column names",
    "encoding": "Encoding",
    "encodings": "Encoding",
}
"""Each field of `Choices`, as the Data view labels it."""

_PLACES = CONTROLS | {
    **dict.fromkeys(("item_map", "item_edits", "options", "sections", "one_clock"), "Items"),
    **dict.fromkeys(("file_roles", "sheets"), "Files"),
    **dict.fromkeys(("omit", "scored"), "Codes"),
    **dict.fromkeys(("own_key", "trust_key"), CONTROLS["key"]),
    "exclude_groups": "Examinees",
}
"""Where each option is set: its own control, or the panel that holds it."""


def for_the_page(message: str) -> str:
    """With `(option: exclude_ids)` turned into the name of the control on the Data view."""

    def control(option: re.Match[str]) -> str:
        place = _PLACES.get(option[1])
        return f" (“{place}” on the Data view)" if place else ""

    return re.sub(r" ?\(option: (\w+)\)", control, message)
