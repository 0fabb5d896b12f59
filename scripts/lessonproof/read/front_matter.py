"""The YAML at the top of a lesson."""

import re
from difflib import get_close_matches

import yaml

_CHOICES = {"kind": ("lesson", "lab", "page"), "unmarked": ("warn", "error")}


def read_front_matter(source: str) -> tuple[dict[str, object], int, list[tuple[int, str]]]:
    """The settings, the first line after them, and faults by line."""
    if not re.match(r"---[ \t]*\n", source):
        return {}, 1, []
    block = re.match(r"---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", source, re.DOTALL | re.MULTILINE)
    if not block:
        return {}, 2, [(1, "the front matter is not closed. End it with a line of ---.")]
    body_line = block[0].count("\n") + 2
    try:
        meta = yaml.safe_load(block[1])
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = min(mark.line + 2, body_line - 2) if mark else 1
        cause = getattr(error, "problem", None) or error
        return {}, body_line, [(line, f"the front matter is not valid YAML: {cause}.")]
    if meta is None:
        return {}, body_line, []
    if not isinstance(meta, dict):
        return {}, body_line, [(1, "the front matter must be YAML lines of `name: value`.")]

    settings, faults = {}, []
    for name, value in meta.items():
        if fault := _fault(str(name), value):
            line = block[0].count("\n", 0, block[0].find(f"\n{name}") + 1) + 1
            faults.append((line, f"in the front matter, {fault}"))
        else:
            settings[str(name)] = value
    return settings, body_line, faults


def _fault(name: str, value: object) -> str | None:
    if name in _CHOICES:
        allowed = _CHOICES[name]
        return None if value in allowed else f"{name} must be one of: {', '.join(allowed)}."
    if name == "terms":
        is_list = isinstance(value, list) and all(
            isinstance(term, str) and re.search(r"[^\W\d_]", term) for term in value
        )
        return None if is_list else 'terms must be a list of names, like ["95% interval"].'
    close = get_close_matches(name, [*_CHOICES, "terms"], 1, 0.85)
    return f"{name} is not a setting. Did you mean {close[0]}?" if close else None
