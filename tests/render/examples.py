"""Trees for the picture tests."""

import random

from rsttree.core.document import Document
from rsttree.core.tree import SecondaryEdge, TreeBuilder
from tests.trees import make_tree

WALK = make_tree(
    ("SN", "concession", "Although it rained,", ("NS", "purpose", "we left", ("NN", "list", "to walk", "and to talk.")))
)
CHINESE = make_tree(
    (
        "SN",
        "因果",
        "因为昨天晚上下了一整夜的大雨，",
        ("NN", "并列", "河水涨得很快，", "村民们（包括老人和孩子）都搬到了山上。"),
    )
)
SCRIPTS = make_tree(
    (
        "NSS",
        "ПОДРОБНОСТИ",
        "Широкомасштабные шумы мешают жюри",
        "שלום עולם, מה שלומך היום?",
        "🙂🙂🙂🙂🙂🙂 WWWWW mmmmm",
    ),
    ("NN", "a-very-long-relation-name-that-no-treebank-would-use", "x", "https://example.org/" + "a" * 120),
)
SCRIPT = "</script><script>alert(1)</script><img src=x onerror=alert(1)>&amp;<!--]]>"
HOSTILE = make_tree(("NS", SCRIPT, SCRIPT, ("NN", SCRIPT, "a\x00\x1b\ud800", "{{ 7 * 7 }}")), name=SCRIPT)


def jumping_forest():
    """A tree that jumps over another, a lone EDU and a secondary edge."""
    builder = TreeBuilder(Document.from_edus(["The plan,", "drawn in haste,", "if at all,", "failed.", "The end"]))
    aside = builder.branch([1, 2], "NS", "condition")
    builder.branch([0, 3], "NN", "same-unit")
    return builder.build([SecondaryEdge(aside, 3, "cause")])


def random_tree(count, seed=0):
    """A tree with long labels, several satellites on a nucleus, and confidences."""
    chance = random.Random(seed)
    words = ["the", "river", "rose", "overnight,", "and", "villagers", "moved", "uphill", "characteristically", "I"]
    edus = (" ".join(chance.choices(words, k=chance.randint(1, 14))) for _ in range(count))
    builder, tops = TreeBuilder(Document.from_edus(edus)), list(range(count))
    while len(tops) > 1:
        roles = chance.choice([roles for roles in ("NS", "SN", "NN", "NNN", "SNSS", "SSN") if len(roles) <= len(tops)])
        first = chance.randint(0, len(tops) - len(roles))
        relation = chance.choice(["elaboration-additional", "organization-preparation", "cause", "joint-list"])
        members = slice(first, first + len(roles))
        tops[members] = [builder.branch(tops[members], roles, relation, chance.random() ** 0.3)]
    return builder.build()


GALLERY = {
    **{f"{count} EDUs": random_tree(count) for count in (1, 6, 60, 300)},
    "Chinese": CHINESE,
    "scripts": SCRIPTS,
    "forest": jumping_forest(),
}
