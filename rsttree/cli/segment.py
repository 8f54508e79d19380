"""`rsttree segment`."""

from functools import partial

from rsttree.batch import Settings
from rsttree.cli.batches import Encoding, From, Inputs, Output, Resume, To, run
from rsttree.cli.parse import DeviceOption, ModelOption, UnitsOption, start_model


def command(
    inputs: Inputs,
    model: ModelOption = None,
    to: To = None,
    output: Output = None,
    units: UnitsOption = "edus",
    device: DeviceOption = "auto",
    input_format: From = None,
    encoding: Encoding = None,
    resume: Resume = False,
) -> None:
    """Split text into EDUs, printed one a line."""
    task = f"segment {model} {units}"
    settings = Settings(inputs, output, to, input_format, encoding, default_format="edus", task=task)
    run(settings, partial(start_model, model, device, units, parse=False), resume)
