import json
from pathlib import Path

import pytest

from rsttree.core.document import Document
from rsttree.core.tree import Added
from rsttree.errors import RstError
from rsttree.formats import dumps, loads, loads_all, read

VERSION_1 = Path(__file__).parent / "data" / "version-1.json"  # never edit: it stands for the files that users keep


def test_a_version_1_file_opens():
    tree = read(VERSION_1)
    assert (tree.document.name, tree.edus[0], tree.roots) == ("rain", "Rain 🙂", (0, 7))
    assert (tree.document.sentence_starts, tree.document.paragraph_starts) == ((0, 8), (0, 8))
    assert [(node.relation, node.confidence, node.added) for node in tree.branches] == [
        ("sequence", None, Added.BINARIZATION),
        ("sequence", 0.5, None),
        ("concession", 0.93, None),
    ]
    assert tree.secondary_edges == ((4, 2, "result"),)
    assert [(signal.source, signal.on_edge, signal.status) for signal in tree.signals] == [
        (0, True, ""),
        (1, False, "gold"),
    ]
    assert dumps(tree, "json") == VERSION_1.read_text(encoding="utf-8")


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_a_segmented_document_stays_a_document(format):
    document = Document.from_edus(["a\u2028b", "c"], name="x")
    assert list(loads_all(dumps(document, format), format)) == [document]


@pytest.mark.parametrize(
    "path, value, problem",
    [
        (["format_version"], 2, "format version 2.*upgrade rsttree"),
        (["text"], None, '"text" is missing'),
        (["text"], "\ud800", "broken character"),
        (["edus", 1, "text"], "other", r"id 1 is not text\[8:27\]"),
        (["edus", 1, "start"], "8", '"start" must be a whole number'),
        (["nodes", 0, "children"], [3, 9], "node 5: its children must be"),
        (["nodes", 0, "id"], 9, "its id should be 5"),
        (["nodes", 0, "nuclearity"], "N", "one entry for each child"),
        (["nodes", 0, "added"], "guess", '"added" must be null'),
        (["nodes", 2, "relation"], "cause", 'node 7: "relation" is "cause"'),
        (["nodes", 2, "confidence"], 93, "confidence outside 0 to 1"),
        (["signals", 0, "edge"], 3, "does not exist"),
    ],
)
def test_a_wrong_value_is_named(path, value, problem):
    data = holder = json.loads(VERSION_1.read_bytes())
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    with pytest.raises(RstError, match=problem):
        loads(json.dumps(data), "json")


@pytest.mark.parametrize(
    "text, problem", [("{\n,}", "line 2, column 1"), ("[]", "one JSON object"), ("{}", "not an rsttree tree")]
)
def test_other_json_is_refused(text, problem):
    with pytest.raises(RstError, match=problem):
        loads(text, "json")


def test_lines_may_give_text_or_edus_or_both():
    lines = '{"id": 7, "text": "a b"}\r\n\r\n{"ID": "x", "edus": ["a", "b"]}\n'
    lines += '{"text": "It\'s  so.", "edus": ["It \'s", "so ."]}'
    documents = list(loads_all(lines, "jsonl"))
    assert [(d.name, d.edu_texts) for d in documents] == [("7", []), ("x", ["a", "b"]), ("4", ["It's", "so."])]


def test_edus_must_add_up_to_the_text():
    with pytest.raises(RstError, match=r'line 1 \(id "x"\): the "edus" do not add up'):
        loads('{"id": "x", "text": "a b", "edus": ["a"]}', "jsonl")
