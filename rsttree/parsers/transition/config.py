"""Settings and presets of the transition parser. docs/transition.md says what each one does."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from rsttree.parsers.protocol import ParserConfig

Variant = Literal["multi", "binary", "two-stage", "separate"]
Cost = Annotated[float, Field(gt=0, le=1000)]


class TransitionConfig(ParserConfig):
    syntax: Annotated[str, Field(min_length=1)] = "en-transition"
    variant: Variant = "multi"
    authors_rule: bool = False
    refined_dependency: bool = True
    revise_nuclearity: bool = True
    noisy_syntax: bool = False

    action_cost: Cost = 1.0
    relation_cost: Cost = 1.0
    segmentation_cost: Cost = 1.5
    min_count: PositiveInt = 2

    @model_validator(mode="after")
    def _check_rule(self) -> Self:
        if self.authors_rule and self.variant != "multi":
            raise ValueError("authors_rule is a rule for Flat Reduce, so it needs variant=multi")
        return self


_AS_PUBLISHED = {"revise_nuclearity": False}

PRESETS: dict[str, dict[str, Any]] = {
    "en-transition": {},
    "two-stage": {"variant": "two-stage", "refined_dependency": False, **_AS_PUBLISHED},
    "two-stage-refined": {"variant": "two-stage", **_AS_PUBLISHED},
    **{variant: {"variant": variant, **_AS_PUBLISHED} for variant in ("separate", "binary", "multi")},
}
