import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rsttree.formats import read

TEXT = "It rained. We left.\r\n\r\nThe café was shut."


@pytest.fixture
def run(cli, baseline_model):
    Path("a.txt").write_bytes(TEXT.encode("cp1252"))
    return lambda command, *arguments: cli(command, "-m", baseline_model, *arguments)


def test_offsets_index_the_text_given(run):
    assert run("parse", "a.txt", "-o", "a.json") == (0, "", "")
    tree = read("a.json")
    assert (tree.text, tree.edus, len(tree.roots)) == (TEXT, ["It rained.", "We left.", "The café was shut."], 1)


def test_segment_prints_edus(run):
    assert run("segment", "a.txt")[:2] == (0, "It rained.\nWe left.\n\nThe café was shut.\n")


def test_given_edus_are_kept_unless_sentences_are_asked_for(run):
    Path("b.edus").write_text("It\nrained.\nWe left.\n")
    run("parse", "b.edus", "-o", "b.rs3")
    run("parse", "b.rs3", "--units", "sentences", "-o", "c.rs3")
    assert (read("b.rs3").edus, read("c.rs3").edus) == (["It", "rained.", "We left."], ["It rained.", "We left."])


def test_json_lines_give_id_and_tree_and_skip_what_the_model_refuses(run):
    Path("in.jsonl").write_bytes('{"id": 1, "text": "Шёл дождь."}\n{"id": 2, "text": "It rained."}\n'.encode())
    status, printed, messages = run("parse", "in.jsonl", "--to", "jsonl")
    assert (status, json.loads(printed)["id"], json.loads(printed)["tree"]["text"]) == (1, 2, "It rained.")
    assert "in.jsonl: document 1: the text is mostly in" in messages


def test_a_missing_model_ends_the_run_in_one_line(run):
    Path("b.txt").write_text("More.")
    status, _, message = run("parse", "a.txt", "b.txt", "-m", "nowhere")
    assert (status, message.count("\n"), "nowhere" in message) == (1, 1, True)


def start(model, *arguments):
    command = [sys.executable, "-m", "rsttree", "parse", "-", "-m", model, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_piped_text_is_drawn(baseline_model):
    drawing, messages = start(baseline_model).communicate(b"It rained. We left.\n")
    assert (b"1  It rained." in drawing, b"2  We left." in drawing, messages) == (True, True, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_ends_quietly(baseline_model):
    running = start(baseline_model, "--to", "jsonl")
    running.stdin.write(b'{"id": 1}\n{"id": 2}\n')
    running.stdin.flush()
    assert [b"is missing" in running.stderr.readline() for _ in range(2)] == [True, True]
    running.send_signal(signal.SIGINT)
    assert (running.wait(20), running.communicate()[1].strip()) == (130, b"")


def test_a_neural_model_parses_a_nested_folder(run, tiny_model):
    Path("in/deep").mkdir(parents=True)
    Path("a.txt").rename("in/deep/a.txt")
    Path("in/b.txt").write_text("Good soup.")
    assert run("parse", "in", "-m", str(tiny_model), "--device", "cpu", "--to", "json", "-o", "out")[0] == 0
    assert (read("out/deep/a.json").text, read("out/b.json").text) == (TEXT, "Good soup.")
