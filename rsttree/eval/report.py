"""`evaluate`, and the report that it returns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any, get_args

from rsttree.core.binarize import Branching
from rsttree.core.dependency import Scheme
from rsttree.core.relations import RelationClasses
from rsttree.core.tree import Tree
from rsttree.errors import RstError, log
from rsttree.eval import labelling
from rsttree.eval.alignment import align
from rsttree.eval.counting import LENGTHS, LEVELS, DocumentCounts, Key, count_document
from rsttree.eval.labelling import AS_WRITTEN, Labels
from rsttree.eval.scores import ASPECTS, Averaging, Counts, LabelledScores, Score, score

METRICS_VERSION = 1  # rises whenever the same trees would get another score

METRICS = ("parseval", "rst_parseval", "strict", "nary")
MEASURES: dict[str, Key] = {
    **{f"{metric}.{aspect}": (metric, aspect) for metric in METRICS for aspect in ASPECTS},
    "uas": ("dependency", "span"),
    "las": ("dependency", "relation"),
    "segmentation": ("segmentation", "span"),
}


@dataclass(frozen=True)
class Report:
    """Every score of one system, from its counts on each document. Breakdowns are original Parseval, micro."""

    documents: tuple[DocumentCounts, ...]
    classes: str
    averaging: Averaging
    branching: Branching
    scheme: Scheme

    @property
    def parseval(self) -> LabelledScores:
        return self._labelled(("parseval",), self.averaging)

    @property
    def rst_parseval(self) -> LabelledScores:
        return self._labelled(("rst_parseval",), self.averaging)

    @property
    def strict(self) -> LabelledScores:
        return self._labelled(("strict",), self.averaging)

    @property
    def nary(self) -> LabelledScores:
        return self._labelled(("nary",), self.averaging)

    @property
    def segmentation(self) -> Score:
        return self.score("segmentation")

    @property
    def uas(self) -> float:
        return self.f1("uas")

    @property
    def las(self) -> float:
        return self.f1("las")

    @property
    def by_relation(self) -> dict[str, Score]:
        """Span and relation right, the commonest gold relation first."""
        scores = {name: scores.relation for name, scores in self._breakdown("by_relation").items()}
        return dict(sorted(scores.items(), key=lambda entry: -entry[1].gold))

    @property
    def by_nuclearity(self) -> dict[str, Score]:
        """Span and nuclearity right."""
        return {name: scores.nuclearity for name, scores in self._breakdown("by_nuclearity").items()}

    @property
    def by_level(self) -> dict[str, LabelledScores]:
        """Nodes within a sentence, within a paragraph, and above. Empty if neither side marks such units."""
        return self._breakdown("by_level", LEVELS)

    @property
    def by_length(self) -> dict[str, LabelledScores]:
        """Nodes by the number of gold EDUs that they cover."""
        return self._breakdown("by_length", LENGTHS.values())

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """`confusion[gold][predicted]` counts the spans that both sides have, by their relations."""
        matrix: dict[str, dict[str, int]] = {}
        total = sum((document.confusion for document in self.documents), Counter())
        for (gold, predicted), count in sorted(total.items()):
            matrix.setdefault(gold, {})[predicted] = count
        return matrix

    @property
    def settings(self) -> dict[str, str]:
        return {
            "labels": "fine" if self.classes == AS_WRITTEN.name else "coarse",
            "classes": self.classes,
            "average": self.averaging,
            "binarize": self.branching,
            "root": "counted",
            "deps": self.scheme,
            "version": str(METRICS_VERSION),
        }

    @property
    def has_gold_edus(self) -> bool:
        return all(document.gold_edus for document in self.documents)

    @property
    def signature(self) -> str:
        """How the scores were computed. Scores with different signatures measure different things."""
        fields = {"docs": len(self.documents), "edus": "gold" if self.has_gold_edus else "predicted", **self.settings}
        return "|".join(f"{key}:{value}" for key, value in fields.items())

    def score(self, measure: str) -> Score:
        """One of `MEASURES`, such as `parseval.full` or `uas`."""
        return score(self.counts(MEASURES[measure]), self.averaging)

    def f1(self, measure: str) -> float:
        return self.score(measure).f1

    def counts(self, key: Key) -> list[Counts]:
        """One count for each document."""
        return [document.counts.get(key, Counts()) for document in self.documents]

    def only(self, names: Iterable[str]) -> "Report":
        """The report on some of the documents, such as one genre."""
        wanted = set(names)
        return replace(self, documents=tuple(document for document in self.documents if document.name in wanted))

    def summary(self) -> dict[str, float]:
        """The F1 of every measure."""
        return {measure: self.f1(measure) for measure in MEASURES}

    def as_dict(self) -> dict[str, Any]:
        attachment = {"unlabeled": asdict(self.score("uas")), "labeled": asdict(self.score("las"))}
        breakdowns = ("by_relation", "by_nuclearity", "by_level", "by_length")
        return {
            "signature": self.signature,
            "documents": len(self.documents),
            **{name: asdict(getattr(self, name)) for name in METRICS},
            "dependency": {"uas": self.uas, "las": self.las, **attachment},
            "segmentation": asdict(self.segmentation),
            **{name: {group: asdict(value) for group, value in getattr(self, name).items()} for name in breakdowns},
            "confusion": self.confusion,
        }

    def __repr__(self) -> str:
        scores = ", ".join(f"{aspect}={getattr(self.parseval, aspect).f1:.1f}" for aspect in ASPECTS)
        return f"Report({scores}, segmentation={self.segmentation.f1:.1f}, signature={self.signature!r})"

    def _labelled(self, key: Key, averaging: Averaging = "micro") -> LabelledScores:
        return LabelledScores(*(score(self.counts((*key, aspect)), averaging) for aspect in ASPECTS))

    def _breakdown(self, name: str, order: Iterable[str] = ()) -> dict[str, LabelledScores]:
        groups = {key[1] for document in self.documents for key in document.counts if key[0] == name}
        return {group: self._labelled((name, group)) for group in order or sorted(groups) if group in groups}


def evaluate(
    gold: Tree | Iterable[Tree],
    predicted: Tree | Iterable[Tree],
    labels: Labels = "coarse",
    *,
    classes: RelationClasses | None = None,
    averaging: Averaging = "micro",
    branching: Branching = "right",
    scheme: Scheme = "li",
    check_labels: bool | None = None,
) -> Report:
    """Score predicted trees against gold ones of the same texts, on gold EDUs or on their own.

    Coarse labels are `classes`, or else the classes of the treebank that the labels come from, or else the labels as
    written. `check_labels` refuses two sides with different label sets. By default it is on unless gold is so small
    that its labels say little about its label set. Turn it off where both sides come from one corpus, as in training.
    """
    for value, kind in (labels, Labels), (averaging, Averaging), (branching, Branching):
        if value not in get_args(kind):
            raise RstError(f"there is no setting {value!r}; choose from {', '.join(get_args(kind))}")
    gold, predicted = ([trees] if isinstance(trees, Tree) else list(trees) for trees in (gold, predicted))
    pairs = zip(gold, _in_gold_order(gold, predicted), strict=True)
    chosen = labelling.choose_classes(gold, predicted, labels, classes, check_labels)
    if not any(tree.branches for tree in gold) and any(len(tree.roots) > 1 for tree in gold):
        log.warning("gold has EDUs but no relations, so only the segmentation score means anything")
    classify = cache(chosen.class_of)
    documents = []
    for number, (gold_tree, predicted_tree) in enumerate(pairs, 1):
        name = gold_tree.document.name or predicted_tree.document.name or f"document {number}"
        documents.append(count_document(name, *align(gold_tree, predicted_tree, branching, name), classify, scheme))
    return Report(tuple(documents), chosen.name, averaging, branching, scheme)


def pair_by_name(gold: Sequence[Tree], predicted: Sequence[Tree]) -> list[Tree]:
    """The predictions in the order of the gold trees."""
    for trees in gold, predicted:
        if repeated := [name for name, count in Counter(map(_name, trees)).items() if count > 1]:
            raise RstError(f"several documents are named {labelling.some(repeated)}; give each its own name")
    names, named = list(map(_name, gold)), {_name(tree): tree for tree in predicted}
    if missing := set(names) - named.keys():
        raise RstError(f"there is no prediction for {labelling.some(missing)}; parse every gold document")
    if spare := named.keys() - set(names):
        raise RstError(f"there is no gold tree for {labelling.some(spare)}; score the same documents on both sides")
    return [named[name] for name in names]


def _name(tree: Tree) -> str:
    return tree.document.name


def _in_gold_order(gold: list[Tree], predicted: list[Tree]) -> list[Tree]:
    """By name where both sides name their documents alike, else by position."""
    if not gold:
        raise RstError("there are no gold trees to score against")
    gold_names, names = (set(map(_name, trees)) - {""} for trees in (gold, predicted))
    if gold_names & names and (len(gold_names), len(names)) == (len(gold), len(predicted)):
        return pair_by_name(gold, predicted)
    if len(gold) != len(predicted):
        raise RstError(f"there are {len(gold)} gold trees and {len(predicted)} predicted; give one for each document")
    return predicted
