"""Settings and presets of the top-down parser. docs/training.md says what each one does."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from rsttree.parsers.protocol import ParserConfig

Share = Annotated[float, Field(ge=0, lt=1)]


class TopDownConfig(ParserConfig):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    fine_tune: bool = True
    adapter_rank: NonNegativeInt = 0
    adapted_layers: NonNegativeInt = 0
    word_table: bool = False
    layers: tuple[NonNegativeInt, ...] = ()
    window: Annotated[int, Field(ge=8)] = 224

    edu_encoder: Literal["pooling", "gru", "marker"] = "pooling"
    piece_size: PositiveInt = 256
    pos_size: NonNegativeInt = 0
    hidden_size: Annotated[int, Field(gt=0, multiple_of=2)] = 256
    context_gru: bool = True
    boundary_size: NonNegativeInt = 30
    attention_heads: NonNegativeInt = 0
    dummy_splits: bool = False
    three_classifiers: bool = False
    split_size: PositiveInt = 64
    label_size: PositiveInt = 64
    split_child_size: NonNegativeInt = 128
    label_child_size: NonNegativeInt = 256
    beam: Annotated[int, Field(ge=1, le=64)] = 1

    start_from: str = ""
    epochs: PositiveInt = 15
    frozen_epochs: NonNegativeInt = 0
    batch_size: PositiveInt = 1
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: PositiveFloat = 1.5e-4
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: NonNegativeFloat = 0.05
    averaging: Share = 0.995
    split_weight: NonNegativeFloat = 1.0
    segmentation_weight: NonNegativeFloat = 5.0
    syntax_weight: NonNegativeFloat = 0.0
    label_smoothing: Share = 0.1
    dropout: Share = 0.25
    piece_dropout: Share = 0.05
    paragraph_dropout: Share = 0.15
    excerpts: NonNegativeInt = 4

    adversarial: bool = True
    warmup_epochs: NonNegativeInt = 7
    adversarial_weight: NonNegativeFloat = 1.0
    adversarial_loss: Literal["least-squares", "sigmoid"] = "least-squares"
    discriminator_learning_rate: PositiveFloat = 1e-4
    canvas: tuple[Annotated[int, Field(ge=5)], PositiveInt] = (20, 80)
    crop: bool = False
    filters: PositiveInt = 8
    filter_width: PositiveInt = 80
    shared_extractor: bool = False
    forced_diagram: bool = True

    @property
    def learns_syntax(self) -> bool:
        return bool(self.pos_size or self.syntax_weight)

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        conflicts = {
            "three_classifiers gives no joint label for the diagram; set adversarial=false": (
                self.three_classifiers and self.adversarial
            ),
            "a word table is never fine-tuned; set fine_tune=false": self.word_table and self.fine_tune,
            "adapters are a way to fine-tune; set fine_tune=true or adapter_rank=0": (
                self.adapter_rank and not self.fine_tune
            ),
            "markers need a language model; set word_table=false": self.word_table and self.edu_encoder == "marker",
            "pos_size is for the GRU over words; set edu_encoder=gru": self.pos_size and self.edu_encoder != "gru",
            "filter_width must not exceed the canvas's width": self.filter_width > self.canvas[1],
            "attention_heads must divide hidden_size": self.hidden_size % max(self.attention_heads, 1),
        }
        if problems := [problem for problem, found in conflicts.items() if found]:
            raise ValueError(problems[0])
        return self


_PAPER = {
    "fine_tune": False,
    "edu_encoder": "gru",
    "pos_size": 30,
    "split_size": 128,
    "label_size": 128,
    "split_child_size": 0,
    "label_child_size": 0,
    "epochs": 20,
    "batch_size": 5,
    "schedule": "constant",
    "weight_decay": 1e-5,
    "averaging": 0.0,
    "split_weight": 0.3,
    "segmentation_weight": 1.0,
    "label_smoothing": 0.0,
    "dropout": 0.2,
    "piece_dropout": 0.0,
    "paragraph_dropout": 0.0,
    "excerpts": 0,
    "adversarial": True,
}
_BASE = {
    "layers": (4, 6, 8, 10),
    "adapter_rank": 16,
    "adapted_layers": 6,
    "encoder_learning_rate": 1e-3,
    "beam": 4,
    "syntax_weight": 0.3,
    "adversarial": False,
}
PRESETS: dict[str, dict[str, Any]] = {
    "en-small": {"epochs": 14, "segmentation_weight": 1.0, "syntax_weight": 0.3, "adversarial": False},
    "en-base": _BASE | {"encoder": "FacebookAI/roberta-base", "epochs": 8, "frozen_epochs": 2},
    "zh-base": _BASE | {"encoder": "google-bert/bert-base-chinese", "window": 300, "epochs": 11, "frozen_epochs": 5},
    "frozen": {"fine_tune": False},
    "static": _PAPER | {"word_table": True, "pos_size": 0},
    "paper-english": _PAPER,
    "paper-chinese": _PAPER
    | {
        "encoder": "FacebookAI/xlm-roberta-base",
        "word_table": True,
        "hidden_size": 512,
        "boundary_size": 0,
        "dummy_splits": True,
        "split_size": 64,
        "batch_size": 64,
        "weight_decay": 5e-5,
        "dropout": 0.33,
        "discriminator_learning_rate": 5e-4,
        "canvas": (15, 25),
        "filters": 16,
        "filter_width": 25,
    },
    "paper-xlnet": _PAPER
    | {
        "encoder": "xlnet/xlnet-base-cased",
        "fine_tune": True,
        "window": 614,  # with a quarter's slack, at most 768
        "edu_encoder": "marker",
        "pos_size": 0,
        "piece_size": 384,
        "hidden_size": 384,
        "context_gru": False,
        "attention_heads": 2,
        "epochs": 50,
        "batch_size": 1,
        "learning_rate": 1e-4,
        "encoder_learning_rate": 1e-4,
        "filters": 32,
        "filter_width": 40,
    },
}
