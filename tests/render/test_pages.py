"""The pictures as a browser shows them."""

from rsttree.core.tree import TreeBuilder
from rsttree.render.differences import compare
from rsttree.render.html import draw_html, draw_html_pair
from rsttree.render.svg import draw_svg
from tests.browser import collisions
from tests.render.examples import GALLERY, HOSTILE, SCRIPT, WALK, jumping_forest
from tests.trees import chain, make_tree

pytest_plugins = ["tests.browser"]


def numbers(page, rows=".row:visible"):
    return [int(number) for number in page.locator(f"{rows} .number").all_inner_texts()]


def test_no_label_in_a_diagram_overlaps_or_is_cut_off(open_page):
    for name, tree in GALLERY.items():
        assert collisions(open_page(draw_svg(tree), ".svg"), "text", "svg") == [], name


def test_no_label_on_a_page_overlaps_or_is_cut_off(open_page):
    for name, tree in GALLERY.items():
        page = open_page(draw_html(tree))
        assert numbers(page) == list(range(1, len(tree.edus) + 1))
        for width in 480, 1280:
            page.set_viewport_size({"width": width, "height": 800})
            assert collisions(page, ".tie, .number, .text", ".row") == [], (name, width)


def test_folding_leaves_the_most_nuclear_edu(open_page):
    page = open_page(draw_html(WALK))
    page.get_by_label("Fold or unfold EDUs 3–4").click()
    assert numbers(page) == [1, 2, 3]
    page.locator("[data-edus='2–4']").click()
    assert numbers(page) == [1, 2]
    assert page.locator(".more:visible").inner_text() == "+2 folded"
    page.get_by_label("Fold or unfold EDUs 1–4").press("Enter")
    assert numbers(page) == [1, 2, 3]
    page.get_by_text("Unfold all").click()
    assert numbers(page) == [1, 2, 3, 4]


def test_a_folded_row_stays_under_the_pointer(open_page):
    page = open_page(draw_html(make_tree(*"a" * 60, ("S" * 9 + "N", "cause", *"b" * 10), *"c" * 60)))
    button = page.get_by_label("Fold or unfold EDUs 61–70")
    button.scroll_into_view_if_needed()
    before = button.bounding_box()
    button.click()
    assert (button.bounding_box(), button.inner_text()) == (before, "+")


def test_hovering_marks_nucleus_and_satellite(open_page):
    page = open_page(draw_html(WALK))
    page.get_by_text("to walk").hover()
    assert (numbers(page, ".row.is-nucleus"), numbers(page, ".row.is-satellite")) == ([2], [3, 4])
    assert page.locator(".status").inner_text() == "nucleus 2 satellite 3–4: purpose"
    page.locator("[data-edus='1–4']").hover()
    assert (numbers(page, ".row.is-nucleus"), numbers(page, ".row.is-satellite")) == ([2, 3, 4], [1])
    page.mouse.move(0, 0)
    assert page.locator(".row.is-nucleus, .row.is-satellite").count() == 0


def test_hovering_leaves_out_what_a_tree_jumps_over(open_page):
    page = open_page(draw_html(jumping_forest()))
    page.get_by_text("failed.").hover()
    assert numbers(page, ".row.is-nucleus") == [1, 4]
    outer, inner = (page.locator(f"[data-edus='{edus}']").bounding_box() for edus in ("1–4", "2–3"))
    assert outer["x"] < inner["x"]
    assert page.get_by_text("also cause: 2–3 → 4").is_visible()


def test_the_slider_keeps_the_most_nuclear_edus(open_page):
    page = open_page(draw_html(make_tree(("NN", "list", ("SN", "cause", ("NS", "means", "a", "b"), "c"), "d"))))
    for level, kept in ("0", [3, 4]), ("1", [1, 3, 4]), ("2", [1, 2, 3, 4]):
        page.get_by_role("slider").fill(level)
        assert numbers(page) == kept
        assert page.locator("output").inner_text() == f"{len(kept)} of 4 EDUs"


def test_low_confidence_stands_out(open_page):
    builder = TreeBuilder(WALK.document)
    doubtful = builder.branch([2, 3], "NN", "list", 0.29)
    builder.branch([0, builder.branch([1, doubtful], "NS", "purpose", 0.5)], "SN", "concession")
    page = open_page(draw_html(builder.build()))
    assert numbers(page, ".row:has(.doubt)") == [4]
    assert (page.locator(".row .doubt").inner_text(), page.locator(".node.doubtful").count()) == ("29%", 1)


def test_markup_stays_text(open_page):
    for text in draw_html(HOSTILE), draw_html_pair(compare(HOSTILE, HOSTILE), [SCRIPT, "b"]):
        page = open_page(text)
        page.locator(".row").nth(1).hover()
        for place in "h1", ".text", ".row .satellite", ".status":
            assert SCRIPT in page.locator(place).first.inner_text()
        assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_a_pair_is_aligned_marked_and_folded_together(open_page):
    ending = ("NS", "purpose", "we left", ("NN", "list", "to walk", "and to talk ."))
    other = make_tree(("SN", "cause", ("NN", "list", "Although", "it rained ,"), ending))
    page = open_page(draw_html_pair(compare(WALK, other), ["gold", "mine"]))
    left, right = (row.bounding_box() for row in page.get_by_text("we left").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]
    assert page.locator(".row .number.differs").all_inner_texts() == ["1", "1", "2"]
    assert numbers(page, ".row:has(.label.differs)") == [1, 1, 2]
    page.get_by_label("Fold or unfold EDUs 3–4").click()
    assert page.locator("output").inner_text() == "3 of 4 and 4 of 5 EDUs"


def test_a_very_deep_tree_is_shown(open_page):
    assert len(draw_html(chain(10_000))) < 100 * 10_000
    page = open_page(draw_html(chain(2_000)))
    assert page.locator("output").inner_text() == "2000 of 2000 EDUs"


def test_jupyter_gets_a_diagram_or_a_working_page(open_page):
    assert WALK._repr_mimebundle_(include=None, exclude=None) == {"image/svg+xml": draw_svg(WALK)}
    page = open_page("<meta charset=utf-8>" + chain(20)._repr_mimebundle_()["text/html"])
    frame = page.frame_locator("iframe")
    frame.get_by_label("Fold or unfold EDUs 2–20").click()
    assert frame.locator("output").inner_text() == "2 of 20 EDUs"
