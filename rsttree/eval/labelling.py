"""Which labels a comparison is made on, and whether the two sides use one label set at all."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal

from rsttree.core.relations import KNOWN_CLASSES, RelationClasses
from rsttree.core.tree import SPAN, Added, Tree
from rsttree.errors import RstError, log

Labels = Literal["coarse", "fine"]
AS_WRITTEN = RelationClasses("as-written", {})

_EVIDENCE = 3  # fewer distinct labels than this say nothing about a label set: a tiny sample, or a young model
_SAMPLE = 30  # the gold relations that it takes before a label missing from them is suspicious


def choose_classes(
    gold_trees: Iterable[Tree],
    predicted_trees: Iterable[Tree],
    labels: Labels,
    table: RelationClasses | None,
    check: bool | None,
) -> RelationClasses:
    """What to map both sides' relations with. See `evaluate` for the settings."""
    if table and labels == "fine":
        raise RstError("a class table makes labels coarse; leave out either the table or fine labels")
    gold, predicted = _count_relations(gold_trees), _count_relations(predicted_trees)
    known = table or _known_classes(gold, predicted)
    if check or (check is None and (table or gold.total() >= _SAMPLE)):
        if table:
            _check_table(table, gold, predicted)
        elif not known:
            _check_one_label_set(gold, predicted)
        elif labels == "fine":
            _check_both_fine(known, gold, predicted)
    if labels == "fine" or not gold:
        return AS_WRITTEN
    return known or _treebank(gold) or AS_WRITTEN


def _count_relations(trees: Iterable[Tree]) -> Counter[str]:
    return Counter(
        relation.casefold()
        for tree in trees
        for node in tree.branches
        if node.added is not Added.JOIN
        for relation in set(node.relations) - {SPAN}
    )


def _known_classes(gold: Collection[str], predicted: Collection[str]) -> RelationClasses | None:
    """The first treebank whose classes cover both sides."""
    return next((classes for classes in KNOWN_CLASSES.values() if not _unknown(classes, [*gold, *predicted])), None)


def _check_table(classes: RelationClasses, gold: Collection[str], predicted: Collection[str]) -> None:
    for side, relations in ("gold", gold), ("predicted", predicted):
        if unknown := _unknown(classes, relations):
            raise RstError(
                f"the class table lacks the {side} relations {some(unknown)}; add them, or choose another table"
            )


def _check_one_label_set(gold: Counter[str], predicted: Counter[str]) -> None:
    """For two sides that no known classes cover: refuse what is plainly two label sets, and warn of what may be."""
    only_gold, only_predicted = gold.keys() - predicted.keys(), predicted.keys() - gold.keys()
    if treebank := _treebank(gold):
        raise _mismatch(f"gold has {treebank.name} relations but predictions have", _unknown(treebank, predicted))
    if treebank := _treebank(predicted):
        unknown = _unknown(treebank, gold)
        if _share(unknown, gold) > 0.1:
            raise _mismatch(f"predictions have {treebank.name} relations but gold has", unknown)
    if min(len(only_gold), len(only_predicted)) >= _EVIDENCE and _share(only_predicted, predicted) > 0.5:
        raise _mismatch(f"only gold has {some(only_gold)}, and only predictions have", only_predicted)
    if only_predicted and gold:
        log.warning("gold never uses the predicted relations %s, so they count as wrong", some(only_predicted))


def _check_both_fine(classes: RelationClasses, gold: Collection[str], predicted: Collection[str]) -> None:
    """Fine labels cannot be scored when one side has only their classes."""
    names = {name.casefold() for name in classes.table.values()}
    for side, relations, other in ("gold has", gold, predicted), ("predictions have", predicted, gold):
        if _treebank(other) and names.issuperset(relations) and len(set(relations) - set(other)) >= _EVIDENCE:
            raise RstError(f"{side} only classes ({some(relations)}), not fine relations; score coarse labels")


def _treebank(relations: Collection[str]) -> RelationClasses | None:
    """The treebank that these relations unmistakably come from."""
    for classes in KNOWN_CLASSES.values():
        if not _unknown(classes, relations) and len(classes.typical & set(map(classes.stem, relations))) >= _EVIDENCE:
            return classes
    return None


def _unknown(classes: RelationClasses, relations: Iterable[str]) -> set[str]:
    return {relation for relation in relations if not classes.knows(relation)}


def _share(relations: Iterable[str], counts: Counter[str]) -> float:
    return sum(counts[relation] for relation in relations) / max(counts.total(), 1)


def _mismatch(finding: str, relations: Collection[str]) -> RstError:
    return RstError(
        f"the label sets do not match: {finding} {some(relations)}; "
        "map both with --classes TABLE, or give --no-label-check to count these as wrong"
    )


def some(relations: Collection[str], limit: int = 5) -> str:
    more = f" and {len(relations) - limit} more" if len(relations) > limit else ""
    return ", ".join(sorted(relations)[:limit]) + more
