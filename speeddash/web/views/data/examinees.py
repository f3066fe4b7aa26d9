"""The examinees: who is set aside, and who has a weight or extra time."""

from dash import html
from dash.development.base_component import Component

from speeddash.reading.names import counted
from speeddash.reading.schema import Schema
from speeddash.responses import Responses
from speeddash.web.parts.components import panel
from speeddash.web.views.data.form import Form
from speeddash.web.views.data.listing import MOST_ROWS

MOST_SWITCHES = 20


def examinees(schema: Schema, data: Responses | None, form: Form) -> Component | None:
    if not schema.columns:
        return None
    groups = [
        form.groups(column.name, column.levels)
        for column in schema.columns
        if 1 < len(column.levels) <= MOST_SWITCHES
    ]
    switching = "Switch a group off to set it aside. " if groups else ""
    return panel(
        "Examinees",
        *map(html.P, _sampling(data) if data else ()),
        form.entry("exclude_ids", ", ".join(form.choices.exclude_ids), "Ids, with commas"),
        *groups[:MOST_ROWS],
        hint=f"{switching}Everyone keeps a row in the downloads.",
    )


def _sampling(data: Responses) -> list[str]:
    """A sentence for each of weights, clusters and extra time that the file has."""
    people, sentences = data.examinees[data.included], []
    if (weight := people["weight"]).nunique() > 1:
        sentences.append(f"Shares are weighted, by {weight.min():,.4g} to {weight.max():,.4g}.")
    if clusters := people["cluster"][people["cluster"] >= 0].nunique():
        sentences.append(f"Intervals allow for {counted(clusters, 'cluster')}.")
    if extra := int((people["extra_time"] != 1).sum()):
        sentences.append(f"Extra time, which {counted(extra, 'examinee')} had, is reported apart.")
    return sentences
