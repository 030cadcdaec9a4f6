"""The CSS declarations that apply to each element, on a desktop screen."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from lxml import etree

_SCREEN_PIXELS = 1280
_WIDTH = re.compile(r"\(\s*(min-|max-)?width\s*(:|[<>]=?)\s*(\d*\.?\d+)(px|r?em)\s*\)")
_LONGHANDS = {"text-decoration-line": "text-decoration", "font": "font-size"}
_USED = re.compile(
    r"display|visibility|opacity|text-decoration|text-indent|vertical-align|color|font-size|font-family|left"
    r"|(?:max-)?height|overflow(?:-y)?|position|background(?:-color|-image)?|transition.*|animation.*"
)

_Declaration = tuple[bool, str, str]
"""Whether it is `!important`, its property and its value, in lower case."""


class Cascade:
    def __init__(self, root: etree._Element, linked: Mapping[str, str]) -> None:
        """`linked` has the style sheets that were saved with the page, by their addresses."""
        self.knows_colours = True
        """False where a style sheet is not at hand, or a pseudo-element may lie behind text."""
        self._matcher = cssselect2.Matcher()
        self._has_rules = False
        for element in root.iter("style", "link"):
            if element.tag == "style":
                css = element.text or ""
            elif element.get("rel", "").lower() == "stylesheet":
                css = linked.get(element.get("href", ""), "")
                self.knows_colours &= bool(css)
            else:
                continue
            if _suits_screen(element.get("media") or "all"):
                self._add(tinycss2.parse_stylesheet(css))

    def declared(self, wrapper: Any) -> dict[str, str]:
        """For a `cssselect2.ElementWrapper`, with no inheritance."""
        matches = self._matcher.match(wrapper) if self._has_rules else ()
        found = [each for _, _, pseudo, rule in matches if pseudo is None for each in rule]
        found += _inline(wrapper.etree_element.get("style", ""))
        return {name: value for _, name, value in sorted(found, key=lambda each: each[0])}

    def _add(self, rules: list[Any]) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                if declarations := tuple(_declarations(rule.content)):
                    self._add_rule(rule.prelude, declarations)
            elif rule.type == "at-rule":
                keyword, query = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip()
                self.knows_colours &= keyword != "import"
                applies = keyword == "layer" or (keyword == "media" and _suits_screen(query))
                applies |= keyword == "supports" and not query.startswith("not")
                if applies and rule.content:
                    self._add(tinycss2.parse_rule_list(rule.content))

    def _add_rule(self, selectors: list[Any], declarations: tuple[_Declaration, ...]) -> None:
        has_background = any(name.startswith("background") for _, name, _ in declarations)
        with suppress(cssselect2.SelectorError):  # a browser skips the rule too
            for selector in cssselect2.compile_selector_list(selectors):
                self._matcher.add_selector(selector, declarations)
                self._has_rules = True
                if has_background and selector.pseudo_element in ("before", "after"):
                    self.knows_colours = False


@lru_cache(maxsize=1024)
def _inline(style: str) -> tuple[_Declaration, ...]:
    return tuple(_declarations(style))


def _declarations(block: str | list[Any]) -> Iterator[_Declaration]:
    contents = tinycss2.parse_blocks_contents(block)
    if any(each.type.endswith("rule") for each in contents):
        return  # a nested rule, which is not applied, may show what this one hides
    for each in contents:
        if each.type == "declaration":
            name = _LONGHANDS.get(each.lower_name, each.lower_name)
            if _USED.fullmatch(name):
                value = tinycss2.serialize(part for part in each.value if part.type != "comment")
                yield each.important, name, value.strip().lower()
                if each.lower_name == "font":  # which ends in the size and then the families
                    yield each.important, "font-family", re.sub(r"^.*\d(?:[a-z]+|%)\s", "", value)


def _suits_screen(queries: str) -> bool:
    def holds(term: str) -> bool:
        if (width := _WIDTH.fullmatch(term)) is None:
            return term in ("all", "screen")
        is_wider = float(width[3]) * (1 if width[4] == "px" else 16) <= _SCREEN_PIXELS
        return is_wider == (width[1] == "min-" or width[2].startswith(">"))

    for query in map(str.strip, queries.lower().split(",")):
        terms = re.split(r"\s+and\s*", re.sub(r"^(?:only|not)\s+", "", query))
        if all(map(holds, terms)) != query.startswith("not "):
            return True
    return False
