"""XML as annotation tools really write it. Nothing is fetched, and only the predefined entities are expanded."""

import re

from lxml import etree

from rsttree.errors import RstError, log

Element = etree._Element

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_SPECIAL_MARKUP = re.compile("<[!?]")
_VERBATIM = r"<!\[CDATA\[.*?\]\]>|<!--.*?-->"
_BARE_AMPERSAND = re.compile(rf"{_VERBATIM}|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL)
_BARE_BRACKET = re.compile(rf"{_VERBATIM}|[<>]", re.DOTALL)
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def parse(text: str, source: str, root: str, text_only: str | None = None) -> Element:
    """The `root` element. A stray `&` is text, and so is any markup within the elements named `text_only`."""
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text)  # already decoded, whatever it claims
    element = _parse_if_sound(text, root, text_only)
    if element is None:
        element = _parse(_repair(text, source, root, text_only))
    if str(element.tag).lower() != root.lower():
        raise RstError(f"there is no text in <{root}>, as the outermost element is <{element.tag}>; check the format")
    return element


def _parse_if_sound(text: str, root: str, text_only: str | None) -> Element | None:
    """Most files need no repair, and parsing them shows that sooner than searching them would."""
    if _SPECIAL_MARKUP.search(text):
        return None
    try:
        element = _parse(text)
    except (RstError, UnicodeError):
        return None
    has_markup_in_text = text_only and any(map(len, element.iter(text_only)))
    return None if has_markup_in_text or list(element.iter(root)) != [element] else element


def _repair(text: str, source: str, root: str, text_only: str | None) -> str:
    if "<!ENTITY" in text:
        log.warning("%s: entities are not expanded; their names stay in the text", source)
    text = _BARE_AMPERSAND.sub(_escape_match, _allowed(text, source))
    if text_only:
        content = rf"(<{text_only}\b[^<>]*(?<!/)>)((?:[^<]*+<(?!/?{text_only}\b))++[^<]*+)(?=</{text_only}\s*>)"
        text = re.sub(content, lambda match: match[1] + _BARE_BRACKET.sub(_escape_match, match[2]), text)
    head, end_tag, tail = text.rpartition(f"</{root}>")
    if end_tag and end_tag in head:
        raise RstError(f"it has more than one <{root}>; give each its own file")
    if end_tag and tail.strip():
        text = head + end_tag
        if re.sub(_VERBATIM, "", tail, flags=re.DOTALL).strip():
            log.warning("%s: ignored what follows </%s>", source, root)
    return text


def _parse(text: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise RstError(f"not well-formed XML: {error.msg}") from error


def text_of(element: Element) -> str:
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def attributes(element: Element, *names: str) -> list[str]:
    """The values of these attributes, trimmed, and empty where missing."""
    return [element.get(name, "").strip() for name in names]


def tag(name: str, values: dict[str, object], text: str | None = None) -> str:
    """One element on one line. Attributes that are None are left out."""
    pairs = "".join(f' {key}="{_escape(str(value), _ESCAPES)}"' for key, value in values.items() if value is not None)
    return f"<{name}{pairs}/>" if text is None else f"<{name}{pairs}>{_escape(text, '&<>')}</{name}>"


def _escape(text: str, characters: str | dict[str, str]) -> str:
    for character in characters:
        text = text.replace(character, _ESCAPES[character])
    return _allowed(text, "output")


def _escape_match(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0], match[0])


def _allowed(text: str, source: str) -> str:
    text, count = _FORBIDDEN.subn(lambda match: " " if match[0].isspace() else "\ufffd", text)
    if count:
        log.warning("%s: XML cannot hold control characters, so they were replaced", source)
    return text
