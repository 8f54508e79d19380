"""Trees for tests: written by hand as nested tuples, or drawn by hypothesis."""

from hypothesis import strategies as st

from rsttree.core.document import Document
from rsttree.core.tree import SPAN, TreeBuilder

WORDS = ["rain", "fell,", "We", "left.", "R&D", "&amp;", "<b>", "_!", "(so", "))", '"q"', "naïve", "🙂", "雨", "a\tb"]
SATELLITE_RELATIONS = ["elaboration", "cause", "contrast"]
MULTINUCLEAR_RELATIONS = ["list", "same-unit", "contrast"]


def make_tree(*roots, name=""):
    """A tree or forest from EDU strings and `(nuclearity, relation or relations, child, child, ...)` tuples."""

    def leaves(part):
        return [part] if isinstance(part, str) else [edu for child in part[2:] for edu in leaves(child)]

    builder = TreeBuilder(Document.from_edus([edu for root in roots for edu in leaves(root)], name=name))
    numbers = iter(range(len(builder.nodes)))

    def add(part):
        if isinstance(part, str):
            return next(numbers)
        return builder.branch([add(child) for child in part[2:]], part[0], part[1])

    for root in roots:
        add(root)
    return builder.build()


def structure(tree):
    """All of a tree but its confidences, whose last digit may depend on the batch."""
    return tree.document, [node._replace(confidence=None) for node in tree.nodes]


def chain(count):
    """A right-branching tree as deep as it is long."""
    builder = TreeBuilder(Document.from_edus(f"unit {index}" for index in range(count)))
    top = count - 1
    for index in range(count - 2, -1, -1):
        top = builder.branch([index, top], "NS", "elaboration")
    return builder.build()


@st.composite
def trees(draw, forests=False, max_edus=12):
    """Multi-branch trees with hostile text, several satellites on a nucleus, and lists within lists."""
    edu = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
    builder = TreeBuilder(Document.from_edus(draw(st.lists(edu, min_size=1, max_size=max_edus))))
    tops = list(range(len(builder.nodes)))
    roots = draw(st.integers(1, 3)) if forests else 1
    while len(tops) > roots:
        size = draw(st.integers(2, min(4, len(tops))))
        first = draw(st.integers(0, len(tops) - size))
        if draw(st.booleans()):
            nuclearity, relations = "N" * size, draw(st.sampled_from(MULTINUCLEAR_RELATIONS))
        else:
            nucleus = draw(st.integers(0, size - 1))
            nuclearity = "S" * nucleus + "N" + "S" * (size - nucleus - 1)
            relations = [SPAN if role == "N" else draw(st.sampled_from(SATELLITE_RELATIONS)) for role in nuclearity]
        tops[first : first + size] = [builder.branch(tops[first : first + size], nuclearity, relations)]
    return builder.build()
