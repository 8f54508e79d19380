import pytest

from rsttree.errors import RstError
from rsttree.formats import dumps, loads
from tests.trees import make_tree


def dis(*leaves):
    """One node over leaves given as `role relation text`."""
    fields = [leaf.split(maxsplit=2) for leaf in leaves]
    lines = [
        f"( {role} (leaf {n}) (rel2par {name}) (text _!{text}_!) )" for n, (role, name, text) in enumerate(fields, 1)
    ]
    return "\n".join(["( Root (span 1 99)", *lines, ")"])


def test_the_layout_is_gums():
    assert dumps(make_tree(("SN", "cause", "It rained,", "so we left.")), "dis") == (
        "( Root (span 1 2)\n"
        "  ( Satellite (leaf 1) (rel2par cause) (text _!It rained,_!) )\n"
        "  ( Nucleus (leaf 2) (rel2par span) (text _!so we left._!) )\n"
        ")\n"
    )


def test_the_quirks_of_rst_dt():
    text = dis("Satellite attribution-n He (Ed said", "Nucleus span no. <P>", "Satellite result-e So :) it ends.<P>")
    tree = loads(text.replace("_!) )", "_!) )//TT_ERR"), "dis")
    assert tree.text == "He (Ed said no.\n\nSo :) it ends."
    assert (tree.root.nuclearity, tree.document.paragraph_starts) == ("SNS", (0, 17))


def test_the_quirks_of_other_writers():
    text = """(root (span 1 2)
      (NUCLEUS (leaf 1) (rel2par step1:step2)
        (text <s><EDU>Open it (gently.</EDU></s>))
      (Nucleus (span 2 2) (rel2par step1:step2) (Nucleus (text
          _!Shut it -LRB- hard -RRB-_!) (leaf 2) (rel2par span))))"""
    assert loads(text, "dis") == make_tree(("NN", "step1:step2", "Open it (gently.", "Shut it ( hard )"))


def test_a_relation_may_have_spaces_and_brackets():
    tree = make_tree(("NS", "volitional cause (weak)", "a", "b"))
    assert loads(dumps(tree, "dis"), "dis") == tree


@pytest.mark.parametrize("edu", ["a_!)", "a _!) ) ( Nucleus b", "(text _!a", "-LRB-", "a <P>"])
def test_text_like_markup_never_breaks_the_tree_or_changes_in_silence(edu, caplog):
    tree = loads(dumps(make_tree(("NS", "cause", edu, "b")), "dis"), "dis")
    assert tree.root.nuclearity == "NS"
    assert (tree.edus[0] != edu) == ("reads back differently" in caplog.text)


@pytest.mark.parametrize(
    "leaves, tree, warning",
    [
        (["Nucleus list a", "Satellite cause b"], ("NS", "cause", "a", "b"), "a sole nucleus"),
        (
            ["Satellite cause a", "Nucleus list b", "Nucleus list c"],
            ("SN", "cause", "a", ("NN", "list", "b", "c")),
            "a satellite beside several nuclei",
        ),
    ],
)
def test_a_repair_names_the_node(leaves, tree, warning, caplog):
    assert loads(dis(*leaves), "dis") == make_tree(tree)
    assert f"line 1: the node (span 1 99) has {warning}" in caplog.text


PAIR = dis("Nucleus span a", "Satellite cause b")


@pytest.mark.parametrize(
    "text, problem",
    [
        (dis("Satellite cause a", "Satellite cause b"), "has no nucleus"),
        (dis("Nucleus span a", "Nucleus span b"), "with no relation"),
        (dis("Nucleus list a", "Satellite cause b", "Nucleus list c"), "between two nuclei"),
        (PAIR[:-1], "never closed"),
        (PAIR + ")", "line 4: cannot read"),
        (PAIR + PAIR, "follows leaf 2"),
        (PAIR.replace("a_!", "a"), "runs into the next leaf"),
        (PAIR.replace("(text _!b_!)", ""), r"line 3: the node \(leaf 2\) has neither text nor children"),
        ("", "there is no text"),
    ],
)
def test_a_broken_file_is_refused(text, problem):
    with pytest.raises(RstError, match=problem):
        loads(text, "dis")
