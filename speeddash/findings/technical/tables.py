"""Tables for the psychometrician: Yamamoto's Tables 3 and 4, and three estimators of ability."""

import pandas as pd

from speeddash.findings.caution import cautions
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, percent
from speeddash.memo import remembered
from speeddash.review import diagnostics
from speeddash.review.review import Review

ESTIMATORS = (
    "EAP is the posterior mean, which the other views use. MAP is the posterior mode, and MLE the "
    "maximum of the likelihood alone. Each integrates over the switch point. The MLE does not "
    "exist where the likelihood keeps rising to the edge of the scale, as for a perfect score."
)
SAMPLE = (
    "As in Yamamoto's Table 3. An item that was omitted or not reached scores nothing. Rows marked "
    f"“{diagnostics.MARGIN}” are pooled over that column."
)
SWITCHED = (
    "As in Yamamoto's Table 4, whose row k is position k + 1 here: the share of each group whose "
    "last item worked on comes before the position. The curves have the intervals."
)


def estimators(review: Review, display: Display) -> list[Finding]:
    if not review.fit.scale or "theta_map" not in review.persons:
        return []
    table = _estimators(review)
    _, mode, likelihood = table["Correlation with EAP"]
    sentence = f"EAP ability correlates {mode:.3f} with MAP and {likelihood:.3f} with MLE."
    missing = table["Examinees"].iloc[0] - table["Examinees"].iloc[2]
    detail = f"There is no MLE for {count(missing, 'examinee')}." if missing else ""
    title = "EAP, MAP and MLE ability"
    return [Finding("estimators", title, sentence, table, ESTIMATORS, detail=detail, whole=True)]


def sample(review: Review, display: Display) -> list[Finding]:
    scores = diagnostics.score_table(review)
    *_, n, mean, common = scores.iloc[-1]
    items = f"the {count(int(common), 'item')} that all were given" if common else "their own forms"
    sentence = f"The {count(int(n), 'examinee')} scored a mean of {mean:.1f} points on {items}."
    table = scores.iloc[:, :-1].set_axis(
        [*review.settings.by, "Examinees", "Mean points"], axis="columns"
    )
    return [Finding("sample", "Sample sizes and mean scores", sentence, table, SAMPLE, whole=True)]


def switch_table(review: Review, display: Display) -> list[Finding]:
    table = diagnostics.switch_table(review)
    everyone, end = table.iloc[:, -1].to_numpy(), review.groups.cell_length.min()
    finding = Finding(
        key="switch-table",
        title="Cumulative share out of time",
        sentence=(
            f"Over all examinees, the estimated share out of time at position {end} is "
            f"{percent(everyone[end - 1])}."
        ),
        warnings=cautions(review),
        whole=True,
        table=table.set_axis(["Position", *table.columns[1:]], axis="columns"),
        method=SWITCHED,
        shares=tuple(table.columns[1:]),
    )
    return [finding]


@remembered
def _estimators(review: Review) -> pd.DataFrame:
    names = {"theta": "EAP", "theta_map": "MAP", "theta_mle": "MLE"}
    each = review.persons[list(names)].rename(columns=names).astype(float)
    columns = {
        "Examinees": each.count(),
        "Mean": each.mean(),
        "Standard deviation": each.std(),
        "Correlation with EAP": each.corr()["EAP"],
    }
    return pd.DataFrame(columns).reset_index(names="Estimator")
