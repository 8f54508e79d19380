"""`rsttree parse`, and the model options that other commands share."""

from functools import partial
from typing import Annotated

import typer

from rsttree.batch import Settings, Task
from rsttree.choices import Device, Units
from rsttree.cli.batches import Encoding, From, Inputs, Output, Resume, SchemeOption, To, run
from rsttree.formats import Item, document_of

ModelOption = Annotated[str | None, typer.Option("--model", "-m", metavar="MODEL", help="A bundled name or a folder.")]
UnitsOption = Annotated[Units, typer.Option("--units", help="The leaves: EDUs, or whole sentences.")]
DeviceOption = Annotated[Device, typer.Option("--device", help="Where the model runs.")]


def command(
    inputs: Inputs,
    model: ModelOption = None,
    to: To = None,
    output: Output = None,
    units: UnitsOption = "edus",
    device: DeviceOption = "auto",
    scheme: SchemeOption = "li",
    input_format: From = None,
    encoding: Encoding = None,
    resume: Resume = False,
) -> None:
    """Parse text into RST trees. An input that has EDUs keeps them."""
    settings = Settings(inputs, output, to, input_format, encoding, scheme, task=f"parse {model} {units}")
    run(settings, partial(start_model, model, device, units, parse=True), resume)


def start_model(model: str | None, device: Device, units: Units, first: Item, parse: bool) -> Task:
    from rsttree.pipeline import DefaultPipeline, load

    pipeline = load(model, device) if model else DefaultPipeline(device, document_of(first).text)
    process = pipeline.pipe if parse else pipeline.segment_all
    return Task(lambda item: pipeline.prepare(document_of(item)), lambda documents: process(documents, units))
