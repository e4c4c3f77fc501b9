"""The report in Chromium and Firefox, on a desktop and on a phone. None may cause a message or a request."""

import json
import os
import re
import shutil
import time
import unicodedata
from functools import cache
from io import BytesIO

import pandas as pd
import pytest
from pypdf import PdfReader

import trcd_asp as trcd
from tests.report.browsers import BROWSERS
from tests.report.shops import shops
from tests.samples import noise

DESKTOP, PHONE = (1280, 800), (390, 720)
on_both_screens = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
NAMES = ["</script><b>x", '<img src="y" onerror="alert(1)">', "a &amp; {{ 7*7 }}", "<!-- größe"]
NAMES += ["w" * 90 + "1", "w" * 90 + "2"]


class Reader:
    """What a reader does and sees."""

    def __init__(self, browser):
        self.browser = browser

    def each(self, selector, expression):
        return self.browser.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {expression})"
        )

    def texts(self, selector):
        return self.each(selector, "e.textContent.replace(/\\s+/g, ' ').trim()")

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def sees(self, selector):
        """Whether the first of these lies on the screen, whole and under nothing else."""
        found = self.each(
            selector,
            """(({ left, top, right, bottom }) => right <= innerWidth && bottom <= innerHeight
                && e.contains(document.elementFromPoint(left + 3, top + 3)))(e.getBoundingClientRect())""",
        )
        return found[:1] == [True]

    def has_focus(self, selector):
        return any(self.each(selector, "e === document.activeElement"))

    def click(self, selector):
        self.browser.value(
            f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center'}})"
        )
        box = self.each(selector, "e.getClientRects()[0]?.toJSON()")[0]
        self.browser.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def tabs_to(self, selector):
        for presses in range(1, 40):
            self.browser.press("Tab")
            if self.has_focus(selector):
                return presses
        pytest.fail(f"Tab never reaches {selector}")

    def comes_to_see(self, selector):
        """A browser scrolls a moment after it navigates."""
        return soon(lambda: self.sees(selector))

    def comes_to(self, selector):
        """Whether it fills the middle of the screen. Back may lead to its top, or to where it was left."""
        middle = "e.contains(document.elementFromPoint(innerWidth / 2, innerHeight / 2))"
        return soon(lambda: any(self.each(selector, middle)))

    def fits(self):
        return self.browser.value("document.documentElement.scrollWidth <= innerWidth")


def soon(condition):
    return any(condition() or time.sleep(0.05) for _ in range(200))


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request, tmp_path_factory):
    if not (program := shutil.which(request.param)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{request.param} is not installed")
    with BROWSERS[request.param](program, tmp_path_factory.mktemp("profile")) as driven:
        yield driven


@pytest.fixture
def visit(browser, tmp_path):
    def open_page(text, screen=DESKTOP, name="report.html"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        browser.open((tmp_path / name).as_uri(), *screen)
        return Reader(browser)

    yield open_page
    noticed, browser.noticed[:] = [*browser.noticed], []
    assert noticed == []


@cache
def report():
    return trcd.to_html(shops()[1], focus="sales")


@on_both_screens
def test_the_first_screen_answers(visit, screen):
    reader = visit(report(), screen)
    assert all(map(reader.sees, ["h1", ".scope", ".claim", ".range", ".trust", ".badge"])) and reader.fits()
    assert re.fullmatch(
        r"1 more visit .* sales by about [\d,]+ euros in the same year\.", reader.texts(".claim")[0]
    )


@on_both_screens
def test_a_cause_leads_to_its_own_causes_and_back_and_forward_follow(visit, screen):
    reader = visit(report(), screen)
    reader.click("#answer .onward")
    assert reader.comes_to_see(":target .claim") and reader.sees(":target .trail")
    assert reader.texts(":target .trail") == ["sales ← visits"]
    reader.click(":target .driven a")
    assert reader.comes_to_see("#answer .card:target .claim")
    reader.browser.travel(-1)
    assert reader.comes_to("#others :target")
    reader.browser.travel(-1)
    assert reader.comes_to("#answer") and not reader.texts(":target")
    reader.browser.travel(+1)
    assert reader.comes_to("#others :target")
    reader.click(":target .trail a")
    assert reader.comes_to_see("#answer .claim")


@on_both_screens
def test_the_keyboard_reaches_the_evidence_and_escape_keeps_the_focus(visit, screen):
    reader, press = visit(report(), screen), lambda key: reader.browser.press(key)
    assert reader.tabs_to(".evidence > summary") <= 8
    press("Enter")
    assert reader.tabs_to(".rules > summary") == 1
    press("Space")
    for closed in (".rules", ".evidence"):
        assert reader.texts(f"{closed}[open]")
        press("Escape")
        assert not reader.texts(f"{closed}[open]") and reader.has_focus(f"{closed} > summary")
    reader.tabs_to("a.box:not(.focus)")
    press("Enter")
    assert reader.comes_to_see(":target .claim") and reader.has_focus(":target")


def test_the_map_shows_what_its_filters_say_also_after_back(visit):
    reader = visit(report())
    kinds = reader.each(".arrow .line", "e.dataset.kind")
    assert len(kinds) == len({each.attributes for each in shops()[1].dependencies if not each.own_past})
    reader.click(f"input[value='{kinds[0]}']")
    left = len(kinds) - kinds.count(kinds[0])
    assert len(reader.texts(".arrow")) == left
    assert reader.texts("#shown") == [f"{left} of {len(kinds)} links: without “{kinds[0]}”."]
    visit("<!DOCTYPE html><meta charset=utf-8><link rel=icon href=data:,>elsewhere", name="other.html")
    reader.browser.travel(-1)
    assert soon(lambda: reader.texts(".arrow"))
    ticked = reader.each("#filters input:checked", "e.value")
    assert reader.each(".arrow .line", "e.dataset.kind") == [each for each in kinds if each in ticked]
    for kind in {*kinds} - {*ticked}:
        reader.click(f"input[value='{kind}']")
    assert len(reader.texts(".arrow")) == len(kinds) and reader.texts("#shown") == [""]
    reader.click(".box:not(.focus)[href]")
    assert reader.comes_to_see(":target .claim")


def test_paper_shows_every_outcome_and_any_filter_and_leaves_the_page_as_it_was(visit):
    reader = visit(report())
    reader.click("input[value='Direction unknown']")
    before = reader.each("details", "e.open")
    paper = "".join(each.extract_text() for each in PdfReader(BytesIO(reader.browser.pdf())).pages)
    printed = "".join(unicodedata.normalize("NFKC", paper).split())
    for text in reader.texts(".claim, #shown"):
        assert text and text.replace(" ", "") in printed
    assert "Everytestandrule" not in printed
    assert soon(lambda: reader.each("details", "e.open") == before)


@on_both_screens
def test_no_label_of_a_chart_is_cut_or_covers_another(visit, screen):
    reader = visit(report(), screen)
    reader.click(".evidence > summary")
    plot = "#answer .card:first-of-type .link:first-of-type .plot"
    assert all(re.fullmatch(r"\d\d,\d00,000", each) for each in reader.texts(f"{plot} .y-ticks span"))
    (card,), labels = reader.boxes("#answer .card:first-of-type"), reader.boxes(f"{plot} span, {plot} svg")
    assert len(labels) > 6 and reader.fits() and apart(labels)
    assert all(card["left"] < each["left"] and each["right"] < card["right"] for each in labels)


def apart(boxes):
    return all(
        one["right"] <= other["left"] + 4 or other["right"] <= one["left"] + 4
        or one["bottom"] <= other["top"] + 4 or other["bottom"] <= one["top"] + 4
        for place, one in enumerate(boxes)
        for other in boxes[:place]
    )  # fmt: skip


@cache
def odd_names():
    values = noise(0, 400, len(NAMES))
    values[:, -1] += values[:, :-1].sum(axis=1)
    return trcd.to_html(trcd.learn(pd.DataFrame(values, columns=NAMES), test="linear"))


def test_names_stay_whole_text_and_fit_a_narrow_screen(visit):
    reader = visit(odd_names(), (340, 720))
    reader.each("details", "(e.open = true)")
    assert sorted(reader.each(".box", "e.textContent")) == sorted(NAMES)
    assert all(name in reader.texts("#answer")[0] for name in NAMES)
    assert reader.fits() and not reader.texts("img")


@cache
def sixty_columns():
    arrows = (f"x{cause} -> x{effect}" for effect in range(2, 60) for cause in {effect // 2, effect // 3})
    return trcd.to_html(trcd.learn("; ".join(arrows)))


def test_a_crowded_map_starts_around_the_outcome_and_no_two_boxes_overlap(visit):
    reader = visit(sixty_columns())
    assert "only around" in reader.texts("#shown")[0] and len(reader.boxes(".box")) < 10
    reader.each("#around", "(e.value = '') || e.dispatchEvent(new Event('change', { bubbles: true }))")
    assert len(boxes := reader.boxes(".box rect")) == 60 and apart(boxes) and reader.fits()


def test_without_scripts_only_the_map_is_missing(visit):
    reader = visit(re.sub(r"<script>.*</script>", "", report(), flags=re.DOTALL), PHONE)
    assert reader.sees(".claim") and reader.each("#map, [href='#map']", "e.checkVisibility()") == [False] * 2
    reader.click("#answer .onward")
    assert reader.comes_to_see(":target .claim")
    reader.click(":target .evidence > summary")
    assert reader.each(":target .plot", "e.checkVisibility()")[0]


def test_links_stay_inside_a_notebooks_frame(visit):
    # The frame is opened up, so that the test can look inside.
    frame = shops()[1]._repr_html_().replace('sandbox="allow-scripts"', "", 1)
    reader = visit(f"<!DOCTYPE html><meta charset=utf-8><link rel=icon href=data:,>{frame}")
    reader.browser.value("frames[0].document.querySelector('.onward').click()")
    assert soon(
        lambda: reader.browser.value("frames[0].document.querySelector('.outcome[open] :target') !== null")
    )
