"""A body is written here as entries of `id text-or-type parent relname`, with `;` between them."""

import pytest

from rsttree.core.tree import SecondaryEdge
from rsttree.errors import RstError
from rsttree.formats import dumps, loads, read
from tests.trees import make_tree

TYPES = ["cause rst", "detail rst", "list multinuc", "joint multinuc", "contrast rst", "contrast multinuc"]
HEADER = "".join('<rel name="{}" type="{}"/>'.format(*entry.split()) for entry in TYPES)
PAIR = make_tree(("NS", "cause", "a", "b"))


def rs3(body, header=HEADER, more=""):
    elements = []
    for id, content, *link in map(str.split, body.split(";")):
        link = ' parent="{}" relname="{}"'.format(*link) if link else ""
        if content in ("span", "multinuc", "constit"):
            elements.append(f'<group id="{id}" type="{content}"{link}/>')
        else:
            elements.append(f'<segment id="{id}"{link}>{content.strip("-")}</segment>')
    return f"<rst><header><relations>{header}</relations></header><body>{''.join(elements)}{more}</body></rst>"


def with_text(text):
    return rs3("1 X; 2 b 1 cause").replace("X", text)


SOUND = {
    "wrapped": ("1 a 3 span; 2 b 1 cause; 3 span", PAIR),
    "no wrapper": ("1 a; 2 b 1 cause", PAIR),
    "spare wrappers": ("1 a 3 span; 2 b 5 span; 5 span 1 cause; 3 span 4 span; 4 span", PAIR),
    "opaque ids": ("z a 0 span; 0 span; 7 b z cause", PAIR),
    "repeated line": ("1 a 3 span; 2 b 1 cause; 3 span; 3 span", PAIR),
    "one-member multinuc": ("1 a; 2 b 3 list; 3 multinuc 1 cause", PAIR),
    "flat satellites": (
        "1 a 2 cause; 2 b; 3 c 2 detail; 4 d 2 cause",
        make_tree(("SNSS", ["cause", "span", "detail", "cause"], *"abcd")),
    ),
    "more satellites than members": (
        "1 a 9 list; 2 b 9 list; 3 c 9 cause; 4 d 9 cause; 5 e 9 cause; 9 multinuc",
        make_tree(("NSSS", "cause", ("NN", "list", "a", "b"), *"cde")),
    ),
    "list in a list": (
        "1 a 9 list; 2 b 8 list; 3 c 8 list; 8 multinuc 9 list; 9 multinuc",
        make_tree(("NN", "list", "a", ("NN", "list", "b", "c"))),
    ),
    "dual name as both": (
        "1 a 9 contrast; 2 b 9 contrast; 3 c 2 contrast; 9 multinuc",
        make_tree(("NN", "contrast", "a", ("NS", "contrast", "b", "c"))),
    ),
    "dual name beside members": (
        "1 a 9 list; 2 b 9 list; 3 c 9 contrast; 9 multinuc",
        make_tree(("NS", "contrast", ("NN", "list", "a", "b"), "c")),
    ),
    "undeclared names": (
        "1 a 9 and; 2 b 9 and; 3 c 9 so; 9 multinuc",
        make_tree(("NS", "so", ("NN", "and", "a", "b"), "c")),
    ),
    "other letter case": ("1 a 9 LIST; 2 b 9 List; 9 multinuc", make_tree(("NN", ["LIST", "List"], "a", "b"))),
    "mixed members": ("1 a 9 list; 2 b 9 joint; 9 multinuc", make_tree(("NN", ["list", "joint"], "a", "b"))),
    "schema": ("1 a 9 title; 2 b 9 author; 9 constit", make_tree(("NN", ["title", "author"], "a", "b"))),
    "loose title": ("1 T; 2 a; 3 b 2 cause", make_tree("T", ("NS", "cause", "a", "b"))),
    "segments only": ("1 a; 2 b", make_tree("a", "b")),
}


@pytest.mark.parametrize("body, tree", SOUND.values(), ids=SOUND)
def test_sound_structures_are_read_quietly_and_survive_every_format(body, tree, caplog):
    assert loads(rs3(body), "rs3") == tree
    assert not caplog.messages
    for format in "rs3", "rsd", "dis", "json":
        assert loads(dumps(tree, format), format) == tree


def test_of_two_dual_names_the_more_frequent_marks_the_members():
    header = HEADER + '<rel name="list" type="rst"/>'
    tree = loads(rs3("1 a 9 list; 2 b 9 contrast; 3 c 9 contrast; 9 multinuc", header), "rs3")
    assert tree == make_tree(("SN", "list", "a", ("NN", "contrast", "b", "c")))


def test_declared_schema_roles_are_members():
    header = '<rel name="title" schema="article"/><rel name="text" schema="article"/>'
    tree = loads(rs3("1 a 9 title; 2 b 9 text; 9 multinuc", header), "rs3")
    assert tree == make_tree(("NN", ["title", "text"], "a", "b"))


@pytest.mark.parametrize("format", ["rs3", "rsd", "dis", "json"])
def test_a_tree_may_jump_over_a_loose_edu(format):
    tree = loads(rs3("1 a; 2 b; 3 c 1 cause"), "rs3")
    assert [(tree.nodes[root].start, tree.nodes[root].end) for root in tree.roots] == [(0, 3), (1, 2)]
    assert loads(dumps(tree, format), format) == tree


@pytest.mark.parametrize(
    "body, tree, warning",
    [
        ("1 a; 2 b 1 cause; 3 - 1 cause", PAIR, "node 3 is empty"),
        ("1 a; 2 b 1 cause; 3 span", PAIR, "node 3 is empty"),
        ("1 a; 2 - 1 cause; 3 b 2 detail", PAIR, "node 2 is empty, so node 3 takes its place"),
        ("1 a; 2 b 1 list", make_tree(("NS", "list", "a", "b")), "node 2 has the multinuclear relation list"),
        ("1 a 3 list; 2 b 3 list; 3 span", make_tree(("NN", "list", "a", "b")), "node 3 is a span with no nucleus"),
        ("1 a 3 span; 2 b 1 cause; 3 multinuc", PAIR, "node 3 is a multinuc with a span child"),
    ],
)
def test_a_repair_names_the_file_and_the_node(tmp_path, caplog, body, tree, warning):
    (tmp_path / "x.rs3").write_text(rs3(body))
    assert read(tmp_path / "x.rs3") == tree
    assert f"x.rs3: {warning}" in caplog.text


@pytest.mark.parametrize(
    "text, problem",
    [
        (rs3("1 a 7 cause"), "node 1 has parent 7, which does not exist"),
        (rs3("1 a 2 cause; 2 b 3 cause; 3 c 2 cause"), "node 2 is its own ancestor"),
        (rs3("1 a; 1 b"), "node 1 is defined twice"),
        (rs3("1 a 3 span; 2 b 3 span; 3 span"), "node 3 has several span children"),
        (rs3("1 a 3 cause; 2 b 3 detail; 3 span"), "node 3 has satellites but no nucleus"),
        (rs3("1 a; 2 b 1 span"), "node 2 is a span of segment 1"),
        (rs3("1 a 9 list; 2 b 9 list; 3 c 1 cause; 9 multinuc"), "branches of node 9 cross at EDU 2"),
        (rs3("1 a; 2 b 1 X").replace("X", ""), "node 2 has a parent but no relname"),
        (rs3("1 span"), "there is no text"),
        (rs3("1 a")[:-9], "not well-formed XML"),
        (rs3("1 a") * 2, "more than one <rst>"),
        ("<rst><body><segment id=1 parent=2>a</segment></body></rst>", "old SGML format"),
        ("<html/>", "outermost element is <html>"),
    ],
)
def test_a_broken_file_is_refused_by_name(tmp_path, text, problem):
    (tmp_path / "x.rs3").write_text(text)
    with pytest.raises(RstError, match=f"x.rs3: .*{problem}"):
        read(tmp_path / "x.rs3")


@pytest.mark.parametrize(
    "written, meant",
    [
        ("R&D & co &nbsp;", "R&D & co &nbsp;"),
        ("&amp;amp; &#233;&#xE9;", "&amp; éé"),
        ("x <b>y</b> <P> 1 < 2 ]]>", "x <b>y</b> <P> 1 < 2 ]]>"),
        ("jo<!-- a <note> & more -->ined", "joined"),
        ("<![CDATA[<i> & &amp;]]>", "<i> & &amp;"),
        (" \r\n two\r\nlines\r", "two\nlines"),
        ("a\ufeffb\ufffd", "a\ufeffb\ufffd"),
    ],
)
def test_text_stays_text(written, meant):
    assert loads(with_text(written), "rs3").edus == [meant, "b"]


def test_entities_are_neither_expanded_nor_fetched(tmp_path, caplog):
    (tmp_path / "other.txt").write_text("fetched")
    doctype = f'<!DOCTYPE rst [<!ENTITY a "expanded"><!ENTITY b SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    assert loads(doctype + with_text("&a; &b;"), "rs3").edus[0] == "&a; &b;"
    assert "entities are not expanded" in caplog.text


@pytest.mark.parametrize(
    "declared, actual, text",
    [
        ("ISO-8859-1", "utf-8", "naïve café"),
        ("UTF-8", "cp1252", "naïve café"),
        ("UTF-8", "utf-16", "naïve café"),
        ("UTF-16", "utf-8-sig", "naïve café"),
        ("windows-1251", "cp1251", "шёл дождь"),
        ("ISO-8859-2", "iso8859-2", "příští týden"),
    ],
)
def test_a_declaration_is_believed_only_where_it_is_true(tmp_path, declared, actual, text):
    (tmp_path / "x.RS3").write_bytes(f'<?xml version="1.0" encoding="{declared}"?>\n{with_text(text)}'.encode(actual))
    assert read(tmp_path / "x.RS3").edus[0] == text


def test_rsttools_own_encoding_element_is_believed(tmp_path):
    text = with_text("Шёл дождь, и мы ушли домой.").replace("<header>", '<header><encoding name="cp1251"/>')
    (tmp_path / "x.rs3").write_bytes(text.encode("cp1251"))
    assert read(tmp_path / "x.rs3").edus[0] == "Шёл дождь, и мы ушли домой."


def test_clutter_is_passed_over_with_a_warning(caplog):
    text = rs3("1 a; 2 b 1 cause", more="<note/>").replace('id="1"', 'id="1" relname="antithesis"')
    assert loads(text + "\nContent-Type: text/html", "rs3") == PAIR
    assert ["follows </rst>" in caplog.messages[0], "<note>" in caplog.messages[1]] == [True, True]


def test_a_russian_paragraph_mark_opens_a_paragraph(caplog):
    tree = loads(rs3("1 a; 2 #####b 1 cause"), "rs3")
    assert tree.document.paragraph_starts == (0, 3)
    assert loads(dumps(tree, "rsd"), "rsd") == tree
    assert not caplog.messages


def test_edges_and_signals_follow_their_nodes(caplog):
    links = (
        '<secedges><secedge id="4-1" source="4" target="1" relname="list"/></secedges><signals>'
        '<signal source="4" type="dm" subtype="dm" tokens="2" status="gold"/>'
        '<signal source="4-1" type="graphical" subtype="layout" tokens=""/>'
        '<signal source="4" type="dm" subtype="dm" tokens="9"/></signals>'
    )
    tree = loads(rs3("1 a; 2 so 4 span; 4 span 1 cause", more=links), "rs4")
    assert tree.secondary_edges == (SecondaryEdge(1, 0, "list"),)
    assert [tuple(signal) for signal in tree.signals] == [
        (0, "graphical", "layout", (), "", True),
        (1, "dm", "dm", ((2, 4),), "gold", False),
    ]
    assert "left out a signal of node 4" in caplog.text


@pytest.mark.parametrize("tree", [make_tree("a"), PAIR, make_tree(("NN", "elaboration", "a", "b"))])
def test_a_relation_of_each_type_is_always_declared(tree):
    text = dumps(tree, "rs3")
    assert (text.count('type="rst"'), text.count('type="multinuc"/>') - sum(n.is_multinuclear for n in tree.nodes)) == (
        1,
        1,
    )


def test_control_characters_are_replaced_with_a_warning(caplog):
    assert loads(dumps(make_tree("a\x0cb\x01c"), "rs3"), "rs3").edus == ["a b\ufffdc"]
    assert "control characters" in caplog.text
