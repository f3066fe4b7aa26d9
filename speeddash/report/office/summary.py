"""summary.docx: two or three pages for a technical manual."""

from speeddash.findings.deck import SIMULATED, SUBJECT
from speeddash.findings.finding import Finding
from speeddash.findings.words import paragraph
from speeddash.findings.write_up import write_up
from speeddash.report.contents import Entry, Report
from speeddash.report.office.paper import Paper
from speeddash.report.printed import undecided, verdict_table
from speeddash.report.provenance import NOT_REAL, provenance, today
from speeddash.review.verdict import MEETS

MOST_ROWS, MOST_COLUMNS, MOST_FIGURES, MOST_REASONS = 9, 10, 2, 2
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

    for key in ("design", "sample", "reliability", "criterion"):
        paper.say(key.capitalize(), "Heading 1")
        _told(paper, parts[key], tabled=key == "design")
    paper.say(report.review.method.description)
    _results(paper, report, verdict.finding)
    _fairness(paper, report.keyed("fairness"))

    paper.say("Is speed part of what the test measures?", "Heading 1")
    paper.say(STANDARD)
    paper.blank(STATEMENT)
    paper.say("Limitations", "Heading 1")
    paper.say(parts["limitations"].text)
    paper.say("Conclusion", "Heading 1")
    paper.say(parts["recommendation"].text)
    if own := " ".join(deck.recommendation.split()):
        paper.say(f"The programme's recommendation: {own}", bold=True)
    facts = "; ".join(f"{fact}: {value}" for fact, value in list(provenance(report).items())[-2:])
    paper.say(f"{facts}.", "Footer")
    return paper.contents()


def _results(paper: Paper, report: Report, verdict: Finding) -> None:
    paper.say("Results", "Heading 1")
    paper.say(
        paragraph(f"{paper.next('Table')} gives each verdict.", verdict.detail, verdict.scope)
    )
    caption = "Verdicts, and the shares out of time with their 95% intervals"
    paper.table(caption, verdict_table(report.rows))
    reasons = [reason for reason in undecided(report.rows) if reason not in verdict.detail]
    for text in (*verdict.warnings, *reasons[:MOST_REASONS]):
        paper.say(text, "List Bullet")

    entries = report.keyed(*RESULTS)
    drawn = [one for one in report.keyed("curves") if one.finding.figure]
    failing = {row.section for row in report.rows if row.outcome != MEETS}
    drawn = sorted(drawn, key=lambda one: one.section not in failing)[:MOST_FIGURES]
    for section in dict.fromkeys(entry.section for entry in entries):
        own = [entry for entry in entries if entry.section == section]
        if len(report.review.sections) > 1:
            paper.say(section or "The whole test", "Heading 2")
        brief = len(report.review.sections) > 1
        said = [paragraph(x.finding.sentence, x.finding.detail * (not brief)) for x in own]
        cautions = {
            text: 0 for entry in own for text in (*entry.finding.warnings, entry.finding.scope)
        }
        figures = [entry.finding for entry in own if entry in drawn]
        pointer = f"{paper.next('Figure')} shows where in the test." * bool(figures)
        paper.say(
            paragraph(said[0], pointer, *said[1:], *(x for x in cautions if x not in verdict.text))
        )
        for finding in figures:
            assert finding.figure
            height = 400 if len(report.rows) > 4 * len(report.review.sections) else 270
            paper.figure(
                ": ".join(filter(None, [finding.title, section])), finding.figure(), height
            )


def _fairness(paper: Paper, entries: list[Entry]) -> None:
    paper.say("Fairness", "Heading 1")
    if not entries:
        paper.say("No subgroups were compared: that needs a column that describes the examinees.")
    for number, entry in enumerate(sorted(entries, key=lambda one: not one.finding.slide)):
        _told(paper, entry.finding, tabled=number == 0)


def _told(paper: Paper, finding: Finding, tabled: bool) -> None:
    if not (tabled and len(finding.table)):
        return paper.say(finding.text)
    paper.say(f"{finding.text} See {paper.next('Table')}.")
    rows = len(finding.table)
    caption = finding.title + f" (the first {MOST_ROWS} of {rows:,} rows)" * (rows > MOST_ROWS)
    cells = finding.formatted(MOST_ROWS).iloc[:, :MOST_COLUMNS]
    return paper.table(caption, cells)
