"""Comparing printed text."""

import re
from decimal import Decimal, InvalidOperation
from itertools import zip_longest

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_ZERO_SIGN = re.compile(r"(?<![\w.)\]])-(?=0+(?:\.0*)?(?:[eE][-+]?\d+)?(?![\d.]))")
_NUMBER = re.compile(r"((?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,4})?)")


def as_seen(printed: str) -> list[str]:
    r"""The lines that a terminal would be left showing.

    >>> as_seen("  1%\r100%  \n\x1b[1mdone\x1b[0m\n\n")
    ['100%', 'done']
    """
    lines = []
    for line in printed.replace("\r\n", "\n").split("\n"):
        kept = [part for part in _ESCAPE.sub("", line).split("\r") if part]
        lines.append(_CONTROL.sub("", kept[-1] if kept else "").rstrip())
    while lines and not lines[-1]:
        lines.pop()
    return lines


def first_difference(written: str, printed: str, tolerance: float | None = None) -> int | None:
    """The index of the first line that differs, if one does."""
    pairs = zip_longest(as_seen(written), as_seen(printed))
    # NumPy pads every row of an array for one minus sign, even that of a zero.
    padded = bool(_ZERO_SIGN.search(written) or _ZERO_SIGN.search(printed))
    for index, (a, b) in enumerate(pairs):
        if a != b and (a is None or b is None or not _alike(a, b, tolerance, padded)):
            return index
    return None


def _alike(a: str, b: str, tolerance: float | None, padded: bool) -> bool:
    first, second = (_NUMBER.split(_ZERO_SIGN.sub("", line)) for line in (a, b))
    if len(first) != len(second):
        return False
    loose = padded or tolerance is not None
    words = zip(first[::2], second[::2], strict=True)
    numbers = zip(first[1::2], second[1::2], strict=True)
    return all(x.split() == y.split() if loose else x == y for x, y in words) and all(
        x == y or _within(x, y, tolerance) for x, y in numbers
    )


def _within(a: str, b: str, tolerance: float | None) -> bool:
    try:
        return tolerance is not None and abs(Decimal(a) - Decimal(b)) <= Decimal(repr(tolerance))
    except InvalidOperation:
        return False


def comparison(written: str, printed: str, index: int, labels: tuple[str, str]) -> str:
    """The two versions of the line at `index`, one above the other."""
    width = max(map(len, labels)) + 1
    shown = [(as_seen(text)[index:] or ["(nothing)"])[0][:300] for text in (written, printed)]
    return "\n".join(
        f"{label + ':':{width}} {line or '(an empty line)'}"
        for label, line in zip(labels, shown, strict=True)
    )
