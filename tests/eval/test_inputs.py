import pytest

from rsttree.core.relations import RSTDT
from rsttree.errors import RstError
from rsttree.eval.inputs import read_classes


def table(tmp_path, text, encoding="utf-8"):
    (tmp_path / "classes.csv").write_bytes(text.encode(encoding))
    return read_classes(str(tmp_path / "classes.csv"))


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("why\tCause\nso that\tAim\n", "utf-8"),
        ("relation,class\r\nwhy, Cause\r\n\r\nso that,Aim,a note\r\n,,\r\n", "utf-8-sig"),
        ('My table;\n"WHY";"Cause"\n# a comment\n"so that";"Aim"', "utf-16"),
        ('why   Cause\n"so that" Aim\nwhy cause\n', "utf-8"),
    ],
)
def test_a_class_table_is_read_however_it_was_saved(tmp_path, text, encoding):
    classes = table(tmp_path, text, encoding)
    assert (classes.class_of("Why"), classes.class_of("so that")) == ("Cause", "Aim")


def test_a_table_is_named_by_its_content(tmp_path):
    name = table(tmp_path, "a\tX\nb\tY").name
    assert name == table(tmp_path, "b,Y\na,X").name != table(tmp_path, "a\tX\nb\tX").name


def test_a_treebank_is_named_in_any_spelling():
    assert read_classes("RST-DT") is RSTDT


@pytest.mark.parametrize("text, message", [("a\tX\na\tY", "line 2: a already has the class X"), ("a\n", "no classes")])
def test_a_bad_table_is_refused(tmp_path, text, message):
    with pytest.raises(RstError, match=message):
        table(tmp_path, text)
