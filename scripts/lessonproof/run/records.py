"""What goes to a worker and what comes back."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

MOST_CELL_OUTPUT = 1_000_000
MOST_LESSON_OUTPUT = 2_000_000
FLOOD = "this cell printed more than the limit of 1 MB. Print less."
ALL_NAMES = "="  # No variable has this name. It stands for the list of their names.

Tag = tuple[str, int, int]  # what a step is for, and two numbers that say whose it is
Numbers = tuple[int | float | Fraction, ...]


@dataclass(frozen=True)
class Step:
    kind: Literal["cell", "hidden", "example", "mark", "module", "script"]
    code: str
    line: int  # of the first line of `code`
    tag: Tag
    scope: tuple[int, ...] = ()
    may_fail: bool = False


@dataclass(frozen=True)
class Job:
    path: str
    steps: tuple[Step, ...]
    timeout: float
    files: tuple[tuple[str, str], ...] | None = None  # (place, helper) pairs, if not all helpers
    depth: int = 0  # how many packages deep a helper module lies

    @property
    def essence(self) -> object:
        """All that bears on the run. Lines are left out, so that prose may move them."""
        return self.timeout, self.depth, [(s.kind, s.code, s.scope, s.may_fail) for s in self.steps]


@dataclass(frozen=True)
class Failure:
    types: tuple[str, ...]  # the exception's class, then its bases
    text: str  # the last line of its traceback
    step: int  # the step that holds the statement that raised
    offset: int  # and the statement's line within that step


@dataclass(frozen=True)
class Observation:
    stdout: str = ""
    stderr: str = ""
    failure: Failure | None = None
    figures: tuple[str, ...] = ()
    value: Numbers | bool | str | None = None  # a mark's; a string describes an unusable one
    echoed: bool = False  # a doctest example displayed a value
    variables: dict[str, int | float] = field(default_factory=dict)
    helpers: tuple[str, ...] = ()
    doctests: tuple[tuple[int, str], ...] = ()  # a module's examples: line, and fault or ""


@dataclass(frozen=True)
class Inputs:
    """What a run read besides its helpers, each with its fingerprint."""

    files: dict[str, str] = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)
    environment: tuple[str, ...] = ()


@dataclass(frozen=True)
class Run:
    observations: tuple[Observation, ...] = ()  # one a step, until the run ends
    inputs: Inputs = field(default_factory=Inputs)
    halt: tuple[int, str] | None = None  # the line where it was stopped from outside, and why
