"""A lesson as plain data."""

import doctest
from collections.abc import Mapping
from dataclasses import dataclass

from lessonproof.problem import Problem
from lessonproof.read.blocks import Fence, Scope
from lessonproof.read.inline import Passage


@dataclass(frozen=True)
class Text:
    """A passage at its place in the lesson."""

    line: int
    offset: int | None  # None for text inside a fence: alt text, titles and answers
    scope: Scope
    passage: Passage
    heading: bool = False

    def line_of(self, offset: int) -> int:
        return self.line + self.passage.text.count("\n", 0, offset)


@dataclass(frozen=True)
class Cell:
    """A `python` or `pycon` fence."""

    fence: Fence
    language: str
    options: Mapping[str, str]
    captions: Mapping[str, Text]  # the options that reach the page as words
    output: Fence | None = None
    examples: tuple[doctest.Example, ...] = ()

    @property
    def line(self) -> int:
        return self.fence.line

    @property
    def code(self) -> str:
        return "\n".join(self.fence.body)

    @property
    def tolerance(self) -> float | None:
        return float(self.options["tol"]) if "tol" in self.options else None

    @property
    def is_runnable(self) -> bool:
        """Whether it is shown, and a reader can run it."""
        return not self.options.keys() & {"hidden", "no-run", "checks"}

    @property
    def is_exported(self) -> bool:
        return self.is_runnable and not self.fence.scope


@dataclass(frozen=True)
class Exercise:
    stub: Cell
    checks: Cell
    solution: Cell


@dataclass(frozen=True)
class Answer:
    """An answer box. The first of `lines` is right; the others are likely slips, with hints."""

    fence: Fence
    label: Text | None
    lines: tuple[Text, ...]


@dataclass(frozen=True)
class Lesson:
    path: str  # from the course's folder: lessons_src/a/b.md
    source: str  # with \n line ends and no byte-order mark
    meta: Mapping[str, object]
    body_line: int = 1  # the first line after the front matter
    cells: tuple[Cell, ...] = ()
    texts: tuple[Text, ...] = ()
    answers: tuple[Answer, ...] = ()
    exercises: tuple[Exercise, ...] = ()
    listings: tuple[Fence, ...] = ()  # fences in other languages
    problems: tuple[Problem, ...] = ()

    @property
    def kind(self) -> str:
        return str(self.meta.get("kind", "lesson"))

    @property
    def name(self) -> str:
        """Its path under lessons_src/, without the extension."""
        return self.path.partition("/")[2].removesuffix(".md")
