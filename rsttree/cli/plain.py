"""A quick start for command lines whose values need no checking."""

import os
from inspect import Parameter, signature
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from typer.core import TyperCommand


class PlainCommand(TyperCommand):
    """Typer checks every value with pydantic, and importing that takes nearly as long as all else in converting a file.

    So strings, flags, valid choices and readable paths are taken as they stand. Any other command line, and so every
    bad value, is left to Typer.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        assert self.callback is not None
        parameters = signature(self.callback).parameters
        found, extra, _ = self.make_parser(ctx).parse_args(list(args))
        values = {name: parameter.default for name, parameter in parameters.items()}
        for name, value in found.items():
            if value is not None:
                values[name] = _plain(value, parameters[name].annotation) if name in parameters else Parameter.empty
        if extra or Parameter.empty in values.values():
            return super().parse_args(ctx, args)
        ctx.params.update(values)
        return []


def _plain(value: Any, annotation: Any) -> object:
    """The value as the command takes it, or else `Parameter.empty`."""
    kind, parts = get_origin(annotation), get_args(annotation)
    if kind in (Annotated, Union, UnionType):
        return _plain(value, parts[0])
    if annotation == list[str] and value:
        return list(value)
    if annotation is Path and os.access(value, os.R_OK):
        return Path(value)
    return value if type(value) is annotation or (kind is Literal and value in parts) else Parameter.empty
