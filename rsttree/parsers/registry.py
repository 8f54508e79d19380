"""Installed parsers by name, and their settings."""

from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import Any

from pydantic import ValidationError

from rsttree.errors import RstError
from rsttree.parsers.protocol import Parser, ParserConfig


def find_parser(name: str) -> type[Parser]:
    installed = entry_points(group="rsttree.parsers")
    if name not in installed.names:
        known = ", ".join(sorted(installed.names))
        raise RstError(f"no parser is named {name!r}; use one of {known}, or install the package that provides it")
    parser: type[Parser] = installed[name].load()
    return parser


def make_config(parser: type[Parser], preset: str | None, settings: Mapping[str, Any]) -> ParserConfig:
    """The parser's defaults, overridden by the preset and then by the settings."""
    if preset is not None and preset not in parser.presets:
        raise RstError(f"no preset is named {preset!r}; this parser has {', '.join(parser.presets) or 'none'}")
    known = parser.config_type.model_fields
    if unknown := [key for key in settings if key not in known]:
        raise RstError(f"no setting is named {unknown[0]!r}; use one of {', '.join(known)}")
    try:
        return parser.config_type.model_validate({**(parser.presets[preset] if preset else {}), **settings})
    except ValidationError as error:
        raise RstError(f"bad setting: {first_problem(error)}") from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
