from dataclasses import replace

import pytest

from rsttree import formats
from rsttree.benchmark.html import html_report
from rsttree.benchmark.running import run_benchmark
from tests.browser import collisions
from tests.render.examples import SCRIPT
from tests.trees import make_tree

pytest_plugins = ["tests.browser"]

GOLD = {
    "rain": ("SN", "cause", "It rained,", ("NN", "list", "so we ran", "and hid.")),
    "markup": ("NS", SCRIPT, SCRIPT, "it said."),
}
SYSTEMS = {
    "good": GOLD,
    "poor": GOLD | {"rain": ("SN", "list", "It rained,", ("NN", "list", "so we ran", "and hid."))},
    "raw": GOLD | {"rain": ("SN", "cause", "It rained ,", "so we ran and hid .")},
}


@pytest.fixture(scope="module")
def untimed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmark")
    for system, documents in {"corpus/train": GOLD, "corpus/dev": GOLD, **SYSTEMS}.items():
        for name, tree in documents.items():
            formats.write(make_tree(tree, name=name), folder / system / f"{name}.json")
    return run_benchmark(folder / "corpus", [folder / system for system in SYSTEMS], "dev")


@pytest.fixture
def page(untimed, open_page):
    """The report with speeds, a genre and markup in every name."""
    systems = []
    for system, speed in zip(untimed.systems, (300, 4000, 900), strict=True):
        runs = {
            condition: replace(run, words_per_second=speed, by_genre={SCRIPT: run.report.only(["rain"])})
            for condition, run in system.runs.items()
        }
        systems.append(replace(system, runs=runs, name=SCRIPT if system.name == "raw" else system.name))
    return open_page(html_report(replace(untimed, corpus=SCRIPT, systems=systems)))


def table(page, place):
    return [row.split("\t") for row in page.locator(f"{place} tbody tr:visible").all_inner_texts()]


def test_breakdowns(page):
    assert ["cause", "1", "100.0", "0.0", "100.0"] in table(page, "#relations")
    assert table(page, "#genres") == [[SCRIPT, "2", "100.0", "50.0", "66.7"]]
    assert [row[:2] for row in table(page, "#lengths")] == [["1-2", "2"], ["3-4", "1"]]
    assert any(row[0] == "Parseval full" and row[2].startswith("66.7 (") for row in table(page, "#scores"))


def test_the_confusion_matrix_has_gold_in_rows(page):
    page.locator("#matrix").select_option("poor (Gold EDUs)")
    assert page.locator(".matrix .wrong:visible").get_attribute("title") == "gold cause, predicted list"
    names = page.locator(".matrix:visible thead th").all_inner_texts()
    row = next(row for row in table(page, "#confusion") if row[0] == "cause")
    assert row[names.index("list")] == "1"


def test_the_plot_puts_fast_to_the_right_and_accurate_above(page):
    good, poor = (point.bounding_box() for point in page.locator(".plot").first.locator("circle").all())
    assert good["x"] < poor["x"]
    assert good["y"] < poor["y"]
    assert collisions(page, ".plot text", "svg") == collisions(page, "th, td", "th, td") == []


def test_a_score_opens_its_trees(page):
    page.locator("#documents tr", has_text="rain").get_by_text("50.0").click()
    assert page.locator(".row .label.differs").all_inner_texts() == ["↓\xa0cause", "↓\xa0list"]
    page.locator("#run").select_option(index=2)
    assert page.locator("output").inner_text() == "3 of 3 and 2 of 2 EDUs"
    page.get_by_label("Fold or unfold EDUs 1–3").click()
    assert page.locator("output").inner_text() == "1 of 3 and 1 of 2 EDUs"


def test_markup_stays_text(page):
    page.locator("#document").select_option("markup")
    for place in "h1", "#scores thead", "#speed .legend", "#relations", "#confusion table", "#pair .text":
        assert SCRIPT in page.locator(place).first.inner_text()
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_predictions_alone_have_no_speed_and_a_plain_corpus_no_genres(untimed):
    report = html_report(untimed)
    assert ('id="speed"' in report, 'id="genres"' in report, 'id="trees"' in report) == (False, False, True)
