import json
from functools import partial

import pytest

from rsttree import formats
from tests.models import STORIES


@pytest.fixture
def run(cli, tiny_corpus):
    for tree in STORIES:
        formats.write(tree, f"copy/{tree.document.name}.rsd")
    return partial(cli, "benchmark", tiny_corpus)


def test_one_run_prints_a_table_and_writes_every_report(run, tmp_path, baseline_model):
    reports = "-o r.json -o r.md -o r.html"
    status, output, errors = run("--partition", "all", "-m", baseline_model, "-m", "copy", *reports.split())
    assert (status, errors) == (0, f"running {baseline_model.name}\n")
    for title in "Gold EDUs", "Raw text", "RST-Parseval full", "LAS", "Segmentation", "Words a second", "Peak memory":
        assert title in output
    assert "| Parseval full |" in (tmp_path / "r.md").read_text("utf-8")
    assert "story4" in (tmp_path / "r.html").read_text("utf-8")
    result = json.loads((tmp_path / "r.json").read_bytes())
    model, copy = result["systems"]
    assert copy["runs"]["gold_edus"]["scores"]["parseval"]["full"]["f1"] == 100
    assert (copy["cost"], model["cost"]["parameters"]) == (None, 1)
    assert result["comparisons"][0]["differences"]["parseval.full"]["difference"] < 0


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("-m copy", "no documents in a test partition"),
        ("-m copy --partition dev -m nowhere", "nowhere: no such model"),
        ("-m copy --partition dev -o report.pdf", "report.pdf: cannot write a report there"),
    ],
)
def test_mistakes_are_found_before_any_model_runs(run, baseline_model, arguments, message):
    status, _, errors = run("-m", baseline_model, *arguments.split())
    assert (status, errors.count("\n")) == (1, 1)
    assert message in errors
