"""The steps that prove a lesson, in the order that they run."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lessonproof.read.lesson import Cell, Exercise, Lesson
from lessonproof.run.records import Step


def plan(lesson: Lesson) -> tuple[Step, ...]:
    groups = [(cell.line, list(_cell_steps(lesson, cell))) for cell in lesson.cells]
    for index, text in enumerate(lesson.texts):
        marks = [
            Step("mark", m.expression, text.line_of(m.start), ("mark", index, m.start), text.scope)
            for m in text.passage.marks
            if m.kind != "given"
        ]
        groups.append((text.line, [replace(step, may_fail=True) for step in marks]))
    steps = [step for _, group in sorted(groups, key=lambda group: group[0]) for step in group]
    # Scopes are known by their lines, which prose moves. Their order is what counts.
    order: dict[int, int] = {}
    return tuple(
        replace(step, scope=tuple(order.setdefault(line, len(order)) for line in step.scope))
        for step in steps
    )


def builds_on(lesson: Lesson, exercise: Exercise) -> list[Exercise]:
    """The earlier exercises whose functions this one calls, directly or through another."""
    own = _defined(exercise)
    code = _code(exercise)
    needed: list[Exercise] = []
    for earlier in reversed(lesson.exercises[: lesson.exercises.index(exercise)]):
        names = _defined(earlier)
        if not names & own and names & set(re.findall(r"\w+", code)):
            needed.insert(0, earlier)
            code += _code(earlier)
    return needed


def _defined(exercise: Exercise) -> set[str]:
    return set(re.findall(r"^(?:def|class) +(\w+)", exercise.stub.code, re.MULTILINE))


def _code(exercise: Exercise) -> str:
    return f"{exercise.stub.code}\n{exercise.checks.code}\n{exercise.solution.code}\n"


def _cell_steps(lesson: Lesson, cell: Cell) -> Iterator[Step]:
    def step(source: Cell, role: str, scope: tuple[int, ...], may_fail: bool = False) -> Step:
        return Step("cell", source.code, source.line + 1, (role, cell.line, 0), scope, may_fail)

    scope, options = cell.fence.scope, cell.options
    private = (*scope, -cell.line)  # so that the checks' own names end with them
    exercise = next((e for e in lesson.exercises if cell is e.checks or cell is e.solution), None)
    if exercise:
        groundwork = private if cell is exercise.checks else scope
        for earlier in builds_on(lesson, exercise):
            yield step(earlier.solution, "groundwork", groundwork)
    if "checks" in options:
        yield step(cell, "stub checks", private, may_fail=True)
    elif "no-run" in options:
        return
    elif cell.language == "pycon":
        for index, example in enumerate(cell.examples):
            line, tag = cell.line + 1 + example.lineno, ("example", cell.line, index)
            yield Step("example", example.source, line, tag, scope, may_fail=True)
    else:
        shown = step(cell, "cell", scope, "raises" in options)
        yield replace(shown, kind="hidden") if "hidden" in options else shown
        if exercise:
            yield step(exercise.checks, "solution checks", private, may_fail=True)
