"""Settings and presets of the top-down parser. docs/training.md says what each one does."""

from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from rsttree.parsers.protocol import ParserConfig

Share = Annotated[float, Field(ge=0, lt=1)]
EvenSize = Annotated[int, Field(gt=0, multiple_of=2)]


class TopDownConfig(ParserConfig):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    fine_tune: bool = True
    layers: tuple[NonNegativeInt, ...] = ()
    window: Annotated[int, Field(ge=8)] = 224

    piece_size: PositiveInt = 256
    hidden_size: EvenSize = 256
    split_size: PositiveInt = 128
    label_size: PositiveInt = 256

    epochs: PositiveInt = 15
    batch_size: PositiveInt = 1
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: PositiveFloat = 1.5e-4
    weight_decay: NonNegativeFloat = 0.05
    averaging: Share = 0.995
    split_weight: NonNegativeFloat = 1.0
    segmentation_weight: NonNegativeFloat = 1.0
    label_smoothing: Share = 0.1
    dropout: Share = 0.25
    piece_dropout: Share = 0.05
    paragraph_dropout: Share = 0.15
    excerpts: NonNegativeInt = 4


PRESETS: dict[str, dict[str, Any]] = {
    "en-small": {},
    "frozen": {"fine_tune": False},
}
