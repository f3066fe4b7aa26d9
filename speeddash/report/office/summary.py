"""summary.docx: two or three pages for a technical manual."""

from dataclasses import replace

from speeddash.figures.lines import MOST_LINES
from speeddash.findings.deck import SIMULATED, SUBJECT
from speeddash.findings.finding import Finding
from speeddash.findings.words import paragraph
from speeddash.findings.write_up import write_up
from speeddash.report.contents import Entry, Report
from speeddash.report.office.paper import Paper
from speeddash.report.printed import undecided, verdict_table
from speeddash.report.provenance import NOT_REAL, provenance, today

MOST_ROWS, MOST_COLUMNS, MOST_REASONS = 9, 10, 2
"""What keeps the summary short. The report has the rest."""
RESULTS = ("curves", "time-used", "points-lost", "passes-lost", "extra-time")
STANDARD = (
    "Standard 4.14 of the Standards for Educational and Psychological Testing (AERA, APA and NCME, "
    "2014) asks both how far scores depend on speed and whether that suits what the test is meant "
    "to measure. This review answers the first question. Only the programme can answer the second."
)
STATEMENT = (
    "The programme's statement: say whether working quickly is part of what this test measures, "
    "and why the degree of speededness found above is or is not appropriate."
)


def summary_docx(report: Report) -> bytes:
    deck, parts = report.deck, write_up(report.review, report.on_paper)
    title = deck.title or SUBJECT
    paper = Paper(title, " · ".join(filter(None, [deck.title, SIMULATED * deck.simulated])))
    paper.say(paragraph(f"{SUBJECT}, {today()}.", NOT_REAL * deck.simulated))
    (verdict,) = report.keyed("verdict")
    paper.say(verdict.finding.sentence, bold=True)

    if hidden := parts["design"].scope:
        paper.say(f"{hidden} Only the verdicts and the conclusion cover everyone.")

    paper.say("Design", "Heading 1")
    _tabled(paper, parts["design"])
    for key in ("sample", "reliability", "criterion"):
        paper.say(key.capitalize(), "Heading 1")
        paper.say(_said(parts[key]))
    paper.say(report.review.method.description)
    _results(paper, report, verdict.finding)
    _fairness(paper, report.keyed("fairness"))

    paper.say("Is speed part of what the test measures?", "Heading 1")
    paper.say(STANDARD)
    paper.blank(STATEMENT)
    paper.say("Limitations", "Heading 1")
    paper.say(_said(parts["limitations"]))
    paper.say("Conclusion", "Heading 1")
    paper.say(_said(parts["recommendation"]))
    if own := " ".join(deck.recommendation.split()):
        paper.say(f"The programme's recommendation: {own}", bold=True)
    facts = "; ".join(f"{fact}: {value}" for fact, value in list(provenance(report).items())[-2:])
    paper.say(f"{facts}.", "Footer")
    return paper.contents()


def _results(paper: Paper, report: Report, verdict: Finding) -> None:
    paper.say("Results", "Heading 1")
    paper.say(paragraph(f"{paper.next('Table')} gives each verdict.", verdict.detail))
    caption = "Verdicts, and the shares out of time with their 95% intervals"
    paper.table(caption, verdict_table(report.rows))
    reasons = [reason for reason in undecided(report.rows) if reason not in verdict.detail]
    for text in (*verdict.warnings, *reasons[:MOST_REASONS]):
        paper.say(text, "List Bullet")

    entries, several = report.keyed(*RESULTS), len(report.review.sections) > 1
    shown = report.on_paper.part(report.review).section
    for section in dict.fromkeys(entry.section for entry in entries):
        own = [entry.finding for entry in entries if entry.section == section]
        paper.say((section or "The whole test") * several, "Heading 2")
        said = [paragraph(one.sentence, one.detail * (not several)) for one in own]
        said += dict.fromkeys(text for one in own for text in one.warnings)
        if own[0].key == "curves" and own[0].figure and section in ("", shown):
            paper.say(paragraph(*said, f"{paper.next('Figure')} shows where in the test."))
            height = 400 if len(report.rows) > MOST_LINES * len(report.review.sections) else 280
            paper.figure(": ".join(filter(None, [own[0].title, section])), own[0].figure(), height)
        else:
            paper.say(paragraph(*said))


def _fairness(paper: Paper, entries: list[Entry]) -> None:
    """With sections, the table is that of the first in which a subgroup is slower."""
    paper.say("Fairness", "Heading 1")
    if not entries:
        paper.say("No subgroups were compared: that needs a verdict, and a column of subgroups.")
    for number, entry in enumerate(sorted(entries, key=lambda one: not one.finding.slide)):
        section = entry.section and f"{entry.section}:"
        if number:
            paper.say(paragraph(section, entry.finding.sentence))
        else:
            _tabled(paper, entry.finding, section)


def _tabled(paper: Paper, finding: Finding, section: str = "") -> None:
    paper.say(paragraph(section, _said(finding), f"See {paper.next('Table')}."))
    rows = len(finding.table)
    caption = finding.title + f" (the first {MOST_ROWS} of {rows:,} rows)" * (rows > MOST_ROWS)
    paper.table(caption, finding.formatted(MOST_ROWS).iloc[:, :MOST_COLUMNS])


def _said(finding: Finding) -> str:
    """Without its scope, which the summary states once."""
    return replace(finding, scope="").text
