import shutil
import sys
from dataclasses import replace

import pytest

from rsttree import formats
from rsttree.benchmark import running
from rsttree.benchmark.running import run_benchmark
from rsttree.benchmark.tables import markdown_report, terminal_report
from rsttree.core.tree import TreeBuilder
from rsttree.corpora import load_corpus
from rsttree.errors import RstError
from tests.models import STORIES
from tests.trees import make_tree


def save(folder, trees):
    for tree in trees:
        formats.write(tree, folder / f"{tree.document.name}.json")
    return folder


def test_a_model_is_measured_apart_from_this_process_and_never_sees_gold_sentences(
    tmp_path, baseline_model, monkeypatch
):
    layout = {"sentence_starts": (0, 8), "paragraph_starts": (0, 8)}
    save(tmp_path / "test", [replace(tree, document=replace(tree.document, **layout)) for tree in STORIES])
    given, measure = [], running.measure
    monkeypatch.setattr(running, "measure", lambda *job: given.extend(job[2]) or measure(*job))
    ballast = b"x" * 200_000_000
    (system,) = run_benchmark(tmp_path, [baseline_model]).systems

    assert [{(len(d.edus), d.sentence_starts, d.paragraph_starts) for d in batch} for batch in given] == [
        {(5, (), (0, 8))},
        {(0, (), (0, 8))},
    ]
    assert list(system.runs) == ["gold_edus", "raw_text"]
    assert all(run.words_per_second > 0 and len(run.predicted) == 5 for run in system.runs.values())
    assert (system.cost.device, system.cost.encoder) == ("cpu", None)
    assert 0 < system.cost.load_seconds < 60
    assert sys.platform != "linux" or 5 < system.cost.peak_memory_mb < len(ballast) / 1e6


def test_a_damaged_model_is_reported_in_one_line(tmp_path, tiny_corpus, baseline_model):
    model = shutil.copytree(baseline_model, tmp_path / "broken")
    next(model.glob("share*")).write_text("")
    with pytest.raises(RstError, match=r"broken.*half-written or damaged"):
        run_benchmark(tiny_corpus, [model], "dev")


def test_predictions_enter_under_the_condition_that_their_edus_show(tmp_path, tiny_corpus):
    uncut = [TreeBuilder(tree.document.cut_at([])).build() for tree in STORIES]
    folders = [save(tmp_path / "x" / "out", STORIES), save(tmp_path / "y" / "out", uncut)]
    result = run_benchmark(tiny_corpus, folders, "all")
    assert [(system.name, list(system.runs)) for system in result.systems] == [
        (str(folders[0]), ["gold_edus"]),
        (str(folders[1]), ["raw_text"]),
    ]
    assert result.comparisons == []
    assert "Cost" not in terminal_report(result)


def test_all_systems_are_scored_on_the_same_labels(tmp_path):
    for folder, relation in ("test", "list"), ("known", "disjunction"), ("own", "mine"):
        save(tmp_path / folder, [make_tree(("NN", relation, "a", "b"), name="doc")])
    result = run_benchmark(tmp_path, [tmp_path / "known", tmp_path / "own"])
    assert {system.runs["gold_edus"].report.classes for system in result.systems} == {"as-written"}


def test_genres_fine_scores_and_names_that_look_like_markup(tmp_path, monkeypatch):
    def trees(*relations):
        named = zip(["X_news_a", "X_news_b", "X_bio_c"], relations, strict=True)
        return [make_tree(("NN", relation, "下雨", "so we left ."), name=name) for name, relation in named]

    save(tmp_path / "test", trees("joint-list", "joint-list", "joint-list"))
    folder = save(tmp_path / "[b]_x_", trees("joint-list", "same-unit", "joint-other"))
    monkeypatch.setattr(running, "load_corpus", lambda *where: replace(load_corpus(*where), has_genres=True))
    result = run_benchmark(tmp_path, [folder])
    assert result.words == 15
    assert "[b]_x_" in terminal_report(result)
    lines = markdown_report(result).splitlines()
    assert {r"|  | \[b\]\_x\_ |", "| bio | 100.0 |", "| news | 50.0 |"} < set(lines)
    assert "| Parseval full, fine labels | 33.3 |" in lines
