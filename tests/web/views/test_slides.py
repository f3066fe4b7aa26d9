"""The presenter's deck."""

from plotly.io.json import to_json_plotly

from tests.web.views.screens import Screen, parts, text


def titles(screen):
    return [text(part) for part in parts(screen.view) if getattr(part, "className", "") == "title"]


def test_slides_are_moved_dropped_and_added(tight):
    usual = Screen(tight, model="hybrid", slide=1, arrange=1)
    first, second, third, *rest = titles(usual)
    moved = usual.press(f"Move up: {third}")
    assert titles(moved) == [first, third, second, *rest]
    dropped = moved.press(f"Drop: {first}")
    assert titles(dropped) == [third, second, *rest]
    assert titles(dropped.press(first)) == [third, first, second, *rest]
    assert titles(dropped.press("Back to the usual slides")) == titles(usual)


def test_the_written_recommendation_is_shown_as_it_is_typed(tight):
    screen = Screen(tight, model="hybrid", slide=1, arrange=1).press("Drop: Recommendation")
    screen = screen.set("Headline", "Allow <b>20</b> minutes").set("Reason 1", "From spring")
    assert screen.page.deck.recommendation == "Allow <b>20</b> minutes\nFrom spring"
    shown = screen.press("Done").text
    assert "Allow <b>20</b> minutes" in shown and "From spring" in shown


def test_every_slide_names_the_study_and_no_examinee(tight):
    someone, chosen = tight.ids[2], {"model": "hybrid", "row": 3, "example": "300-switch"}
    assert someone in to_json_plotly(Screen(tight, view="who", **chosen).view)
    for number in range(Screen(tight, slide=1, **chosen).slides):
        slide = Screen(tight, slide=number + 1, **chosen)
        assert "Spring Simulated" in slide.text
        assert someone not in to_json_plotly(slide.view)
