import json
import os
import tracemalloc
from pathlib import Path

import pytest

from rsttree.batch import Batch, Settings, Task
from rsttree.core import document
from rsttree.errors import RstError
from rsttree.formats import read


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(name, (1e9, 1e9))


def records(*ids):
    return "".join(json.dumps({"id": id, "text": f"text {id}"}) + "\n" for id in ids)


def written(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in Path(folder).rglob("*") if path.is_file()}


def ids_in(path):
    return [json.loads(line)["id"] for line in Path(path).read_text().splitlines()]


class Run:
    """A batch whose task makes each text one EDU, reading two ahead, and fails on a text that holds `fatal`."""

    def __init__(self, *inputs, resume=False, fatal="no such text", error=KeyboardInterrupt, **settings):
        self.starts, self.seen, self.printed, self.fatal, self.error = 0, [], [], fatal, error
        self.batch = Batch(Settings(inputs, default_format="edus", **settings), self.start, self.printed.append, resume)
        self.batch.run()

    def start(self, first):
        self.starts += 1
        return Task(lambda item: item, self.process)

    def process(self, documents):
        for first in (documents := iter(documents)):
            pair = [item for item in (first, next(documents, None)) if item]
            if any(self.fatal in item.text for item in pair):
                raise self.error("the task failed")
            self.seen += [item.text for item in pair if len(self.seen) < 99]
            yield from (item.cut_at([]) for item in pair)


def test_folders_are_mirrored_and_clutter_is_ignored():
    make({"in/a.txt": "A", "in/deep/b.TXT": "B", "in/.DS_Store": b"\0", "in/Thumbs.db": b"\0", "in/.git/c.txt": "C"})
    run = Run("in", "in/a.txt", output="out")
    assert written("out") == {"a.edus": "A\n", "deep/b.edus": "B\n"}
    assert (run.starts, run.batch.failed) == (1, 0)


def test_each_bad_document_is_named_and_the_rest_finish(caplog):
    make({"in/a.txt": "", "in/b.pdf": b"%PDF-1.4\n", "in/c.txt": bytes(range(99)), "in/d.txt": "D", "in/e.csv": "x,y"})
    assert Run("in", "gone.txt", output="out").batch.failed == 5
    assert written("out") == {"d.edus": "D\n"}
    causes = [
        "gone.txt: no such",
        "a.txt: there is no text",
        "b.pdf: this is a PDF",
        "c.txt: this is a bin",
        "e.csv: can",
    ]
    assert [cause in message for cause, message in zip(causes, caplog.messages, strict=True)] == [True] * 5


def test_bad_input_never_starts_the_task():
    make({"empty.txt": " ", "folder/.hidden": "x"})
    run = Run("empty.txt", "gone.txt", "folder", to="jsonl", output="out.jsonl")
    assert (run.starts, run.batch.failed, Path("out.jsonl").exists()) == (0, 3, False)


def test_a_document_that_breaks_the_task_takes_no_other_with_it(caplog):
    make({"in.jsonl": records(*"abcde")})
    assert Run("in.jsonl", output="out.jsonl", fatal="text d", error=RuntimeError).batch.failed == 1
    assert (ids_in("out.jsonl"), caplog.messages) == (list("abce"), ["in.jsonl: document d: the task failed"])


def test_oversize_text_is_refused_without_being_read(caplog):
    with Path("huge.txt").open("wb") as file:
        file.truncate(5 * document.MAX_CHARACTERS)
    assert Run("huge.txt").batch.failed == 1
    assert "over the limit of 10,000,000 characters" in caplog.text


def test_json_lines_keep_their_ids_and_lose_only_bad_lines(caplog):
    make({"in.jsonl": records(7, "a/b") + '{"id": "x"}\n{broken\n\n{"text": "no id"}\n'})
    Run("in.jsonl", output="out.jsonl")
    assert ids_in("out.jsonl") == [7, "a/b", 6]
    assert 'in.jsonl: line 3 (id "x"): "text" is missing' in caplog.messages[0]
    assert "in.jsonl: line 4: not valid JSON" in caplog.messages[1]


def test_json_lines_go_to_a_folder_under_safe_and_distinct_names():
    make({"in.jsonl": records("a", "A", "../b")})
    Run("in.jsonl", output="out")
    assert written("out") == {"a.edus": "text a\n", "A-2.edus": "text A\n", "_._b.edus": "text ../b\n"}


def test_many_inputs_go_to_one_jsonl_file_or_to_one_each():
    make({"in/a.txt": "A", "in/x/a.txt": "B", "in/y.jsonl": records(1, 2), "in/z.jsonl": records(3, 4)})
    Run("in", output="all.jsonl")
    Run("in", output="out", to="jsonl")
    assert ids_in("all.jsonl") == ["a", 1, 2, 3, 4, "x/a"]
    assert {name: len(ids_in(f"out/{name}")) for name in written("out")} == {
        "a.jsonl": 1,
        "x/a.jsonl": 1,
        "y.jsonl": 2,
        "z.jsonl": 2,
    }


def test_inputs_with_one_stem_get_names_of_their_own():
    make({"x/a.txt": "1", "y/a.txt": "2", "x/b.txt": "3", "x/b.md": "4"})
    Run("x/a.txt", "y/a.txt", "x/b.txt", "x/b.md", output="out")
    assert written("out") == {"x/a.edus": "1\n", "y/a.edus": "2\n", "b.txt.edus": "3\n", "b.md.edus": "4\n"}


def test_an_input_is_never_overwritten(caplog):
    make({"in/a.txt": "new", "in/a.edus": "gold", "in/b.txt": "B"})
    Path("link.edus").symlink_to("in/a.edus")
    with pytest.raises(RstError, match="is an input"):
        Run("in/a.edus", output="link.edus")
    assert Run("in", output="in").batch.failed == 2
    assert written("in") == {"a.txt": "new", "a.edus": "gold", "b.txt": "B", "b.edus": "B\n"}


def test_an_output_folder_within_the_input_is_not_read_again():
    make({"in/a.txt": "A"})
    assert [Run("in", output="in/out").batch.written for _ in range(2)] == [1, 1]


def test_a_named_format_picks_its_files_or_else_overrides_the_extension():
    make({"one/a.txt": "A", "one/b.edus": "B", "two/c.txt": "C\nD"})
    assert Run("one", "two", input_format="edus").seen == ["B", "C D"]


def test_a_file_with_no_telling_extension_is_known_by_its_opening():
    make({"notes": "Plain.", "tree.xml": '<rst><body><segment id="1">Leaf.</segment></body></rst>'})
    assert Run("notes").seen == ["Plain."]
    Batch(Settings(["tree.xml"], "tree.rsd"), lambda _: Task(lambda item: item), print, False).run()
    assert read("tree.rsd").edus == ["Leaf."]


def test_several_documents_are_printed_under_headings():
    make({"a.txt": "A", "b.txt": "B"})
    assert "".join(Run("a.txt", "b.txt").printed) == "==> a.txt <==\nA\n\n==> b.txt <==\nB\n"


@pytest.mark.parametrize("inputs", [["a.txt", "b.txt"], ["c.jsonl"]])
@pytest.mark.parametrize("settings", [{"to": "rs3"}, {"output": "out.rs3"}])
def test_several_documents_are_not_run_together_in_a_format_for_one(inputs, settings):
    make({"a.txt": "A", "b.txt": "B", "c.jsonl": records(1, 2)})
    with pytest.raises(RstError, match="rs3 holds one document a file"):
        Run(*inputs, **settings)


def test_a_folder_run_resumes_on_request_and_redoes_what_changed():
    make({f"in/{name}.txt": name for name in "abcd"})
    with pytest.raises(KeyboardInterrupt):
        Run("in", output="out", fatal="c")
    assert written("out") == {"a.edus": "a\n", "b.edus": "b\n"}
    Path("in/a.txt").write_text("edited")
    assert Run("in", output="out", resume=True).seen == ["edited", "c", "d"]
    assert Run("in", output="out").batch.written == 4


@pytest.mark.parametrize(
    "resume, changed, redone", [(True, False, "cde"), (True, True, "abcde"), (False, False, "abcde")]
)
def test_a_jsonl_run_appears_whole_and_resumes_only_unchanged(resume, changed, redone):
    make({"in.jsonl": records(*"abcde")})
    with pytest.raises(KeyboardInterrupt):
        Run("in.jsonl", output="out/all.jsonl", fatal="text c")
    assert not Path("out/all.jsonl").exists()
    with Path("out/.all.jsonl.partial").open("a") as partial:
        partial.write('{"id": "half a line')
    if changed:
        os.utime("in.jsonl")
    assert Run("in.jsonl", output="out/all.jsonl", resume=resume).seen == [f"text {id}" for id in redone]
    assert (list(written("out")), ids_in("out/all.jsonl")) == (["all.jsonl"], list("abcde"))


def test_memory_does_not_grow_with_the_number_of_documents():
    peaks = []
    for count in 2, 100, 1000:
        make({"in.jsonl": records(*range(count))})
        tracemalloc.start()
        assert Run("in.jsonl", output="out.jsonl").batch.written == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 100_000
