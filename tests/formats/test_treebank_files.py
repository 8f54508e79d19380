"""Agreement with the files that treebanks publish."""

import csv

import pytest

from rsttree.core.binarize import binarize
from rsttree.core.dependency import to_dependencies
from rsttree.errors import RstError
from rsttree.formats import dumps, loads, read


def shape(tree):
    return [node[:5] for node in tree.nodes]


def order_head_relation(rsd):
    rows = [line.split("\t") for line in rsd.split("\n") if line.strip()]
    return [(row[2], row[6], row[7]) for row in rows]


def disagreements(source, binary_dis, rsd, nary_dis=None):
    tree = read(source)
    checks = {
        "binary dis": shape(loads(dumps(binarize(tree), "dis"), "dis")) == shape(read(binary_dis)),
        "rsd": order_head_relation(dumps(tree, "rsd")) == order_head_relation(rsd.read_text(encoding="utf-8")),
        "n-ary dis": shape(read(rsd)) == shape(read(nary_dis or source)),
    }
    return [(source.stem, name) for name, agrees in checks.items() if not agrees]


def test_gum(corpora):
    folder = corpora / "gum" / "rst"
    others = ("lisp_binary", "dis"), ("dependencies", "rsd"), ("lisp_nary", "dis")
    sources = sorted(folder.glob("rstweb/GUM_*.rs4"))
    found = [disagreements(path, *(folder / name / f"{path.stem}.{end}" for name, end in others)) for path in sources]
    assert (len(sources), [problems for problems in found if problems]) == (255, [])


def test_gcdt(corpora):
    folder = corpora / "gcdt" / "data"
    sources = sorted(folder.glob("rs3/*/*.rs3"))
    found = [
        disagreements(path, *(folder / end / path.parent.name / f"{path.stem}.{end}" for end in ("dis", "rsd")))
        for path in sources
    ]
    # One multinuclear node there has members with different relations, and GCDT's rsd does not keep the first one's.
    assert (len(sources), [problems for problems in found if problems]) == (55, [[("gcdt_bio_higuchi", "n-ary dis")]])


def samples(corpora, broken):
    with (corpora / "samples" / "expected.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["verdict"].startswith("broken") == broken]
    assert rows
    return [(corpora / "samples" / row["path"], int(row["edus"]), int(row["roots"])) for row in rows]


@pytest.mark.parametrize("format", ["rsd", "rs3", "dis", "json"])
def test_sound_samples_come_back(corpora, format):
    for path, edus, roots in samples(corpora, broken=False):
        tree = read(path)
        back = loads(dumps(tree, format), format)
        assert (len(tree.edus), len(tree.roots)) == (edus, roots), path
        assert (shape(back), to_dependencies(back)) == (shape(tree), to_dependencies(tree)), path
        assert [edu.split() for edu in back.edus] == [edu.split() for edu in tree.edus], path


def test_broken_samples_are_refused_or_repaired_by_name(corpora, caplog):
    for path, edus, _ in samples(corpora, broken=True):
        if edus:
            assert len(read(path).edus) == edus
            assert f"{path}: node" in caplog.text
        else:
            with pytest.raises(RstError, match=f"{path.name}: there is no text"):
                read(path)
