from hypothesis import given
from lxml import etree

from rsttree.render.diagram import lay_out
from rsttree.render.svg import draw_svg
from tests.render.examples import HOSTILE, SCRIPT, WALK, jumping_forest
from tests.trees import chain, make_tree, trees


def texts(tree, kind):
    picture = etree.fromstring(draw_svg(tree).encode())
    return [" ".join("".join(part.itertext()).split()) for part in picture.xpath(f"//*[@class='{kind}']")]


@given(trees(forests=True))
def test_every_edu_and_relation_is_drawn(tree):
    assert texts(tree, "edu") == [" ".join(edu.split()) for edu in tree.edus]
    labels = [
        label
        for node in tree.branches
        for label in ([node.relation] if node.is_multinuclear else node.relations)
        if label != "span"
    ]
    assert texts(tree, "relation") == labels


def test_members_that_disagree_keep_their_relations():
    assert texts(make_tree(("NN", ["problem", "solution"], "a", "b")), "relation") == ["problem / solution"]


def test_an_arrow_ends_beside_the_nucleus():
    anchors = lay_out(WALK).anchors
    assert f'<path d="M{anchors[1] - 7:.1f} ' in draw_svg(WALK)  # from the satellite on its left
    assert f'<path d="M{anchors[1] + 7:.1f} ' in draw_svg(WALK)
    assert anchors[WALK.roots[0]] == anchors[1]


def test_a_tree_passes_over_the_one_that_it_jumps():
    forest = jumping_forest()
    heights = lay_out(forest).heights
    assert heights[0] == heights[3] > heights[forest.roots[1]] > heights[1]


def test_markup_stays_text():
    assert texts(HOSTILE, "relation") == [SCRIPT, SCRIPT]
    assert "<script" not in draw_svg(HOSTILE)


def test_output_grows_in_step_with_a_chain():
    assert len(draw_svg(chain(10_000))) < 11 * len(draw_svg(chain(1_000)))
