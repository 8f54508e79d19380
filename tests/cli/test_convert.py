import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from rsttree.formats import dumps, loads, read, write
from tests.trees import chain, make_tree

FOREST = make_tree("Café", "Rain", ("NNN", "list", "a", "b", "c"))
RICH = Path(__file__).parents[1] / "formats" / "data" / "version-1.json"


@pytest.fixture
def convert(cli):
    write(FOREST, "a.rs3")
    return partial(cli, "convert")


def process(*arguments, **options):
    return subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_the_format_is_the_one_named_or_the_extension_or_a_drawing(convert):
    assert convert("a.rs3", "--to", "RSD") == (0, dumps(FOREST, "rsd"), "")
    assert convert("a.rs3", "-o", "b.dis") == (0, "", "")
    assert read("b.dis") == FOREST
    assert convert("a.rs3")[1] == dumps(FOREST, "terminal")


def test_binary_dis_is_binary_even_where_it_joins_a_forest(convert):
    text = convert("a.rs3", "--to", "dis", "--binarize")[1]
    assert text.count("(span") == 4
    assert len(loads(text, "dis").roots) == 3


def test_binarising_to_the_left_is_undone_from_json(convert):
    convert("a.rs3", "--branching", "left", "-o", "b.json")
    convert("b.json", "--debinarize", "-o", "c.json")
    assert (read("b.json").branches[0].end, read("c.json")) == (4, FOREST)


def test_a_folder_goes_on_past_a_bad_file_and_reports_losses_once(convert):
    for name in "in/a.json", "in/b.json":
        write(read(RICH), name)
    Path("in/bad.rs3").write_text("<rst>")
    Path("in/README.txt").write_text("Notes.")
    status, _, messages = convert("in", "--to", "rs3", "-o", "out")
    assert (status, sorted(path.name for path in Path("out").iterdir())) == (1, ["a.rs3", "b.rs3"])
    assert [line.split(":")[0] for line in messages.splitlines()] == [
        "warning",
        "error",
        "warning",
        "2 written, 1 failed",
    ]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["gone.rs3"], "gone.rs3: no such file"),
        (["a.rs3", "--to", "pdf"], "cannot write the format 'pdf'"),
        (["a.rs3", "-o", "a.pdf"], "a.pdf: cannot write"),
        (["a.rs3", "--from", "svg"], "cannot read the format 'svg'"),
        (["a.rs3", "--from", "txt"], "raw text with no EDUs"),
        (["a.rs3", "--encoding", "klingon"], "no encoding"),
        (["a.rs3", "-o", "a.rs3"], "never overwritten"),
        (["a.rs3", "-o", "a.rs3/b.dis"], "a.rs3: "),
    ],
)
def test_bad_input_gets_one_line(convert, arguments, cause):
    status, printed, message = convert(*arguments)
    assert (status, printed, message.count("\n")) == (1, "", 1)
    assert cause in message


def test_standard_input_and_output_are_utf_8_and_nothing_heavy_loads():
    arguments = "-X", "importtime", "-m", "rsttree", "convert", "-", "--to", "rsd"
    running = process(*arguments, stdin=subprocess.PIPE, env={"PYTHONIOENCODING": "ascii"})
    printed, imports = running.communicate(dumps(FOREST, "dis").encode("utf-16"))
    assert loads(printed.decode(), "rsd") == FOREST
    assert not {b"torch", b"numpy", b"rich", b"jinja2"} & set(imports.split())


def test_help_does_not_import_torch():
    printed, imports = process("-X", "importtime", "-m", "rsttree", "--help").communicate()
    assert b"segment" in printed
    assert b"torch" not in imports.split()


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    (tmp_path / "many.jsonl").write_text(dumps(chain(50), "jsonl") * 100)
    with process("-m", "rsttree", "convert", tmp_path / "many.jsonl", "--to", "jsonl") as running:
        running.stdout.readline()
        running.stdout.close()
        assert running.stderr.read() == b""
