"""Can the fit be trusted: convergence, what was assumed or set aside, settings, other models."""

from dataclasses import asdict

import pandas as pd

from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, listed, paragraph
from speeddash.review.review import Review

FACTS = {
    "n_persons": "Examinees",
    "n_items": "Items",
    "n_parameters": "Parameters",
    "loglik": "Log-likelihood",
    "aic": "AIC",
    "bic": "BIC",
    "converged": "Converged",
    "evaluations": "Evaluations",
}
SETTINGS = {
    "by": ("Groups compared by", "nothing"),
    "options": ("Answer options", "as read from the file"),
    "minutes": ("Minutes", "as read from the file"),
    "passages": ("Passage lengths", "none declared"),
}
"""Each setting's name, and what it means to leave it out."""
COMPARISON = {
    "model": "Model",
    "examinees": "Examinees",
    "loglik": "Log-likelihood",
    "parameters": "Parameters",
    "aic": "AIC",
    "bic": "BIC",
    "extends": "Extends",
    "likelihood_ratio": "Likelihood ratio",
    "df": "Extra parameters",
    "converged": "Converged",
}

NOTES = (
    "Everything that was assumed in reading the file or fitting the model. Examinees and items "
    "that were set aside enter no figure, but keep their row and their position in the exports."
)
SIDE_BY_SIDE = (
    "Lower AIC and BIC are better. Only the default HYBRID model explains where examinees stop "
    "answering, so the others are credited with the observed shares stopping at each position, at "
    "a parameter each. The likelihood ratio is twice the gain over the model extended. No "
    "chi-square table applies to it, because no switching and no floor lie on a boundary. A "
    "large study is compared on a sample."
)


def convergence(review: Review, display: Display) -> list[Finding]:
    summary, model = review.summary, review.method
    sizes = (summary["n_persons"], "examinee"), (summary["n_items"], "item")
    size = listed(count(*each) for each in sizes if each[0])
    sentence = (
        f"The fit converged, on {size}."
        if review.converged
        else f"The fit to {size} did not converge, so it gives no verdict."
    )
    table = pd.DataFrame([{label: summary[key] for key, label in FACTS.items() if key in summary}])
    detail = paragraph(*(doubt for one in review.sections.values() for doubt in one.doubts))
    said = model.title, sentence, table, model.description
    return [Finding("convergence", *said, detail=detail, whole=True)]


def notes(review: Review, display: Display) -> list[Finding]:
    data, warnings = review.data, len([note for note in review.notes if note.warning])
    examinees, items = int((~data.included).sum()), int((~data.included_items).sum())
    left_out = [count(*kind) for kind in ((examinees, "examinee"), (items, "item")) if kind[0]]
    sentence = f"Left out: {listed(left_out)}." if left_out else "No examinee was left out."
    detail = f"Read the warning{'s' * (warnings > 1)} before relying on the results." * (
        warnings > 0
    )
    ordered = sorted(review.notes, key=lambda note: not note.warning)
    rows = [("Warning" if note.warning else "Note", note.text) for note in ordered]
    table = pd.DataFrame(rows, columns=["Kind", "What was seen or assumed"])
    title = "Exclusions, assumptions and warnings"
    return [Finding("notes", title, sentence, table, NOTES, detail=detail, whole=True)]


def settings(review: Review, display: Display) -> list[Finding]:
    chosen, method = asdict(review.settings), review.method
    chosen.update(review.settings.own)
    shown = {key: SETTINGS[key] for key in SETTINGS if key in ("by", "minutes", *method.uses)}
    rows = {"Model": method.name}
    for key, (label, unset) in (shown | {s.name: (s.label, "none") for s in method.own}).items():
        values = chosen[key] if isinstance(chosen[key], tuple) else (chosen[key],)
        rows[label] = ", ".join(str(value) for value in values if value is not None) or unset
    rows["Tolerance"] = str(display.tolerance)
    if pooled := [column for column in review.settings.by if column not in display.columns(review)]:
        rows["Pooled over"] = ", ".join(pooled)
    rows |= {f"Minutes: {title}": str(limit) for title, limit in review.settings.section_minutes}
    if display.cuts:
        rows["Cut scores"] = ", ".join(f"{cut} ({cut.group or 'everyone'})" for cut in display.cuts)
    rows["Seed"] = str(review.settings.seed)
    finding = Finding(
        key="settings",
        title="Settings",
        sentence="The same responses with these settings give the same results.",
        table=pd.DataFrame(rows.items(), columns=["Setting", "Value"]),
        method="The tolerance, pooling and cut score change what is shown, and never the fit.",
        whole=True,
    )
    return [finding]


def side_by_side(review: Review, display: Display) -> list[Finding]:
    if (models := review.models) is None:
        return []
    sound = models[models["converged"]].set_index("model")
    if sound.empty:
        sentence = "No model converged, so they cannot be compared."
    else:
        aic, bic = sound["aic"].idxmin(), sound["bic"].idxmin()
        both = f"AIC and BIC both favour “{aic}”"
        sentence = both if aic == bic else f"AIC favours “{aic}”, and BIC “{bic}”"
        sentence += "."
    table = models[list(COMPARISON)].astype({"df": "Int64"}).rename(columns=COMPARISON)
    said = "Models side by side", sentence, table, SIDE_BY_SIDE
    detail = "A better fit alone does not show that anyone ran out of time."
    return [Finding("models", *said, detail=detail, whole=True)]
