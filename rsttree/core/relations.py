"""Relation classes: the coarse labels under which each treebank is usually scored."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class RelationClasses:
    """A table from the stems of relation names to classes, in which letter case never matters.

    `typical` holds stems that hardly any other annotation scheme uses, by which a treebank can be recognised.
    """

    name: str
    table: Mapping[str, str]
    stem: Callable[[str], str] = str.casefold
    typical: frozenset[str] = frozenset()

    @classmethod
    def from_table(
        cls, name: str, table: Mapping[str, str], stem: Callable[[str], str] = str.casefold, typical: Iterable[str] = ()
    ) -> Self:
        """Classes from a table of relation to class. A class that is not itself listed belongs to itself."""
        stems = {stem(relation): group for relation, group in table.items()}
        return cls(name, {stem(group): group for group in table.values()} | stems, stem, frozenset(typical))

    def knows(self, relation: str) -> bool:
        return self.stem(relation) in self.table

    def class_of(self, relation: str) -> str:
        """The class of a relation. One that the table lacks is a class of its own."""
        return self.table.get(self.stem(relation), relation.casefold())


def _members(classes: Mapping[str, str]) -> dict[str, str]:
    return {relation: group for group, relations in classes.items() for relation in relations.split()}


def _rstdt_stem(relation: str) -> str:
    """The name without `-n` or `-s` (which side plays the role) and `-e` (embedded)."""
    return re.sub(r"(-[ns])?(-e)?\Z", "", relation.casefold(), count=1)


def _cdtb_stem(relation: str) -> str:
    return relation.removesuffix("关系")


_GUM_SUBTYPES = {
    "adversative": "antithesis concession contrast",
    "attribution": "negative positive",
    "causal": "cause result",
    "context": "background circumstance",
    "contingency": "condition",
    "elaboration": "additional attribute",
    "evaluation": "comment",
    "explanation": "evidence justify motivation",
    "joint": "disjunction list other sequence",
    "mode": "manner means",
    "organization": "heading phatic preparation",
    "purpose": "attribute goal",
    "restatement": "partial repetition",
    "topic": "question solutionhood",
}
_GUM = {f"{group}-{subtype}": group for group, subtypes in _GUM_SUBTYPES.items() for subtype in subtypes.split()}

_RSTDT = _members(
    {
        "Attribution": "attribution attribution-negative",
        "Background": "background circumstance",
        "Cause": "cause cause-result consequence result",
        "Comparison": "analogy comparison preference proportion",
        "Condition": "condition contingency hypothetical otherwise",
        "Contrast": "antithesis concession contrast",
        "Elaboration": "definition example elaboration-additional elaboration-general-specific "
        "elaboration-object-attribute elaboration-part-whole elaboration-process-step elaboration-set-member",
        "Enablement": "enablement purpose",
        "Evaluation": "comment conclusion evaluation interpretation",
        "Explanation": "evidence explanation-argumentative reason",
        "Joint": "disjunction list",
        "Manner-Means": "manner means",
        "Same-Unit": "same-unit",
        "Summary": "restatement summary",
        "Temporal": "inverted-sequence sequence temporal-after temporal-before temporal-same-time",
        "Textual-Organization": "textualorganization",
        "Topic-Change": "topic-drift topic-shift",
        "Topic-Comment": "comment-topic problem-solution question-answer rhetorical-question statement-response",
    }
)

_CDTB = _members(
    {
        "因果类": "因果 推断 假设 目的 条件 背景",
        "并列类": "并列 顺承 递进 选择 对比",
        "转折类": "转折 让步",
        "解说类": "解说 总分 例证 评价",
    }
)

GUM = RelationClasses.from_table("gum", _GUM | {"same-unit": "same-unit"}, typical=_GUM.keys() - _RSTDT.keys())
RSTDT = RelationClasses.from_table(
    "rstdt", _RSTDT, _rstdt_stem, [stem for stem in _RSTDT if "-" in stem and not GUM.knows(stem)]
)
CDTB = RelationClasses.from_table("cdtb", _CDTB, _cdtb_stem, _CDTB)

KNOWN_CLASSES = {classes.name: classes for classes in (GUM, RSTDT, CDTB)}
