import pytest

from rsttree.core.labels import merge_label, split_label
from rsttree.core.relations import CDTB, GUM, RSTDT
from tests.trees import make_tree


@pytest.mark.parametrize("classes, count", [(GUM, 15), (RSTDT, 18), (CDTB, 4)])
def test_each_treebank_has_its_number_of_classes_and_knows_their_names(classes, count):
    names = set(classes.table.values())
    assert len(names) == count
    assert all(classes.class_of(name.upper()) == name for name in names)


@pytest.mark.parametrize(
    "classes, relation, expected",
    [
        (GUM, "Adversative-Concession", "adversative"),
        (GUM, "same-unit", "same-unit"),
        (RSTDT, "consequence-n-e", "Cause"),
        (RSTDT, "attribution-n", "Attribution"),
        (RSTDT, "elaboration-e", "Elaboration"),
        (RSTDT, "comment-topic", "Topic-Comment"),
        (RSTDT, "Topic-Comment-s", "Topic-Comment"),
        (RSTDT, "TextualOrganization", "Textual-Organization"),
        (RSTDT, "Unheard-Of", "unheard-of"),
        (CDTB, "让步关系", "转折类"),
        (CDTB, "例证", "解说类"),
    ],
)
def test_relations_map_to_their_classes(classes, relation, expected):
    assert classes.class_of(relation) == expected


def test_a_merged_label_splits_even_if_the_relation_has_colons():
    assert split_label(merge_label(make_tree(("SN", "goal:act", "a", "b")).root)) == ("SN", "goal:act")
