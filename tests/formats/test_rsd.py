import pytest

from rsttree.core.tree import SecondaryEdge
from rsttree.errors import RstError
from rsttree.formats import dumps, loads
from tests.trees import make_tree

LINKED = (
    "1\tIt rained\t0\t_\t_\t_\t2\tcause_r\t_\tdm-it rained-1-2-gold;graphical-layout-_-_\n"
    "2\tso we left\t0\t_\t_\t_\t0\tROOT\t_\t_\n"
    '3\t"and slept\t1\t_\t_\t_\t2\tthen_r_m\t1:so:0:0:orphan-so-3-_|2:list:0:1:_\tlexical-word-3-4,6-_\n'
)


def rsd(*rows):
    """Rows given as `number text order head relation`."""
    return "".join("{}\t{}\t{}\t_\t_\t_\t{}\t{}\t_\t_\n".format(*row.split()) for row in rows)


def test_every_column_is_read_and_written():
    tree = loads(LINKED, "rsd")
    assert tree.nodes == make_tree(("NN", "then_r", ("SN", "cause", "a", "b"), "c")).nodes
    assert tree.secondary_edges == (SecondaryEdge(2, 0, "so"), SecondaryEdge(2, 3, "list"))
    words = {signal.subtype: [tree.text[start:end] for start, end in signal.tokens] for signal in tree.signals}
    assert words == {"dm": ["It", "rained"], "layout": [], "orphan": ["so"], "word": ["so", "we", '"and']}
    assert dumps(tree, "rsd") == LINKED


def test_rows_may_be_short_sorted_or_in_capitals():
    text = "# a comment\n2\tb\t_\t_\t_\t_\t1\tcause_R\n\n1\ta\t_\t_\t_\t_\t0\troot\t\t\t\n"
    assert loads(text, "rsd") == make_tree(("NS", "cause", "a", "b"))


def test_a_spreadsheets_header_and_quoting_come_off():
    text = rsd("id text order head relation", '1 "a,""b""" 0 0 ROOT', '2 "c," 0 1 cause_r')
    assert loads(text, "rsd").edus == ['a,"b"', "c,"]
    assert loads(rsd('1 "Quoted." 0 0 ROOT'), "rsd").edus == ['"Quoted."']


def test_a_scheme_that_cannot_be_undone_says_so(caplog):
    text = dumps(make_tree(("NNN", "list", "a", "b", "c")), "rsd", scheme="chain")
    assert text == rsd("1 a 0 0 ROOT", "2 b 0 1 list_m", "3 c 0 2 list_m")
    assert "only li converts back exactly" in caplog.text


@pytest.mark.parametrize(
    "text, warning",
    [
        (rsd("1 a 0 0 ROOT", "2 b 0 1 cause"), "neither _r nor _m"),
        (LINKED.replace("1:so:", "9:so:"), "EDU 3: left out the secondary edge"),
        (LINKED.replace("3-4,6", "3-40"), "EDU 3: left out the signal"),
        (LINKED.replace("_\t0\tROOT", "len=3\t0\tROOT"), "features in column 6"),
    ],
)
def test_nothing_is_guessed_or_dropped_in_silence(text, warning, caplog):
    assert len(loads(text, "rsd").roots) == 1
    assert warning in caplog.text


@pytest.mark.parametrize(
    "text, problem",
    [
        ("1 a 0 _ _ _ 0 ROOT _ _", "line 1: it has 1 columns"),
        (rsd("1 a 0 0 ROOT", "2 b 0 x cause_r"), "line 2: the head is 'x'"),
        (rsd("1 a 0 0 ROOT", "2 b 0 1 ROOT"), "EDU 2 has a head but no relation"),
        (rsd("1 a 0 0 ROOT", "1 b 0 0 ROOT"), "EDU 1 occurs twice"),
        (rsd("1 a 0 0 ROOT", "3 b 0 1 cause_r"), "EDU 2 is missing"),
    ],
)
def test_a_broken_file_is_refused(text, problem):
    with pytest.raises(RstError, match=problem):
        loads(text, "rsd")
