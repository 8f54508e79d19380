import json
import subprocess
import sys
from functools import partial

import pytest

from rsttree import formats
from rsttree.corpora import load_corpus
from tests.trees import make_tree


def tree(relation, word="left."):
    return make_tree(("NS", "joint-list", ("SN", relation, "It rained,", f"we {word}"), "The end."))


@pytest.fixture
def run(cli):
    """Runs `rsttree eval` in a folder that has `gold/` and `out/`, giving the status, output and errors."""
    for name, relation in ("a", "causal-result"), ("b", "mode-means"):
        formats.write(tree("causal-cause"), f"gold/{name}.rs3")
        formats.write(tree(relation), f"out/{name}.dis")
    return partial(cli, "eval")


def scores(run, *arguments):
    status, output, errors = run(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


def test_json_has_the_contract_keys(run):
    result = scores(run, "gold", "out")
    for metric in "parseval", "rst_parseval", "strict", "nary":
        assert list(result[metric]) == ["span", "nuclearity", "relation", "full"]
        assert [result[metric]["span"][part] for part in ("precision", "recall", "f1")] == [100] * 3
    assert (result["parseval"]["full"]["f1"], result["segmentation"]["f1"]) == (75, 100)
    assert (result["dependency"]["uas"], result["dependency"]["las"]) == (100, pytest.approx(500 / 6))
    assert result["signature"].startswith("docs:2|edus:gold|labels:coarse|classes:gum|average:micro")


def test_the_table_says_which_labels_were_scored(run):
    _, output, _ = run("gold", "out", "--labels", "fine", "--by", "relation", "--by", "level", "--by", "length")
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert lines[0] == "2 documents, gold EDUs, labels as written, micro average"
    assert {"Parseval full 50.0 50.0 50.0", "joint-list 100.0 100.0 100.0 2 2", "1-2 100.0 100.0 0.0 0.0 2"} < set(
        lines
    )
    assert "No scores by level" in output


def test_every_setting_reaches_the_signature(run, tmp_path):
    (tmp_path / "table.tsv").write_text("joint-list\tX\ncausal-cause\tY\ncausal-result\tY\nmode-means\tY\n")
    flags = "--classes table.tsv --average macro --branching left --scheme chain"
    result = scores(run, "gold", "out", *flags.split())
    assert result["parseval"]["full"]["f1"] == 100
    assert "|classes:table-" in result["signature"]
    assert "|average:macro|binarize:left|root:counted|deps:chain|" in result["signature"]


def test_intervals_and_a_paired_test(run):
    result = scores(run, "gold", "out", "--intervals", "--compare", "gold")
    assert result["intervals"]["parseval.full"] == [50, 100]
    assert result["comparison"]["parseval.full"] == {"difference": -25, "p_value": 1, "significant": False}
    assert "50.0–100.0       -25.0  1.000" in run("gold", "out", "--intervals", "--compare", "gold")[1]


def test_files_need_no_matching_names_and_a_folder_lends_the_one_that_matches(run):
    assert scores(run, "gold/a.rs3", "out/b.dis")["parseval"]["full"]["f1"] == 50
    assert scores(run, "gold/a.rs3", "out")["parseval"]["full"]["f1"] == 100


def test_a_partition_takes_its_documents_from_all_the_predictions(run):
    assert scores(run, "gold", "out", "--partition", "dev")["documents"] == 1


def test_files_with_other_extensions_are_read_in_the_format_named(run, tmp_path):
    for path in list((tmp_path / "out").iterdir()):
        path.rename(path.with_suffix(".tree"))
    assert "no tree files" in run("gold", "out")[2]
    assert scores(run, "gold", "out", "--from", "dis")["parseval"]["full"]["f1"] == 75


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda out: (out / "b.dis").unlink(), "out: there is no prediction for b"),
        (lambda out: [path.rename(out / f"x{path.name}") for path in list(out.iterdir())], "no prediction for a, b"),
        (lambda out: formats.write(tree("x"), out / "c.dis"), "out: there is no gold tree for c"),
        (lambda out: formats.write(tree("mode-means", "stayed."), out / "b.dis"), "b: gold and prediction have diff"),
        (lambda out: (out / "b.dis").write_text("( Root"), "b.dis"),
    ],
)
def test_what_would_lower_a_score_in_silence_is_an_error(run, tmp_path, change, message):
    change(tmp_path / "out")
    status, output, errors = run("gold", "out")
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors


def test_it_imports_nothing_heavy(run):
    command = [sys.executable, "-X", "importtime", "-m", "rsttree", "eval", "gold", "out"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "rsttree.eval.report" in imports
    assert " torch" not in imports


@pytest.mark.parametrize("layer", ["rstweb/{}.rs4", "lisp_nary/{}.dis", "dependencies/{}.rsd"])
def test_a_parse_of_raw_gum_text_is_scored_against_gums_own_files(run, corpora, layer):
    corpus, names = load_corpus(corpora / "gum"), ["GUM_conversation_artist", "GUM_court_property"]
    for found in corpus.read([corpora / "gum/rst/rstweb" / f"{name}.rs4" for name in names]):
        formats.write(found, "parse.json")
        gold = corpora / "gum/rst" / layer.format(found.document.name)
        assert scores(run, gold, "parse.json")["parseval"]["full"]["f1"] == 100
