"""One lesson's verdict: its problems, and a count of what was proved."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lessonproof.check.cells import Seen, cell_faults, observations
from lessonproof.check.claims import Account, account_for, unmarked_message
from lessonproof.problem import Problem
from lessonproof.read.lesson import Lesson, Text
from lessonproof.run.records import Run, Step


@dataclass(frozen=True)
class Checked:
    lesson: Lesson
    seen: Seen
    accounts: tuple[Account, ...]  # one for each of the lesson's texts
    problems: tuple[Problem, ...]
    tally: Counter[str]  # outputs, numbers, statements, given, terms, unmarked, examples, unrun


def check_lesson(
    lesson: Lesson, steps: Sequence[Step], run: Run, sections: Sequence[str] = ()
) -> Checked:
    seen = {step.tag: each for step, each in zip(steps, run.observations, strict=False)}
    faults = [*cell_faults(lesson, steps, seen), *([run.halt] if run.halt else [])]
    faults += [(1, message) for message in _missing_sections(lesson, sections)]
    problems = [*lesson.problems, *(Problem(lesson.path, *fault) for fault in faults)]

    accounts = []
    lenient = lesson.meta.get("unmarked") == "warn"
    for index, text in enumerate(lesson.texts):
        tags = (("mark", index, mark.start) for mark in text.passage.marks)
        account = account_for(text.passage, {tag[2]: seen[tag] for tag in tags if tag in seen})
        accounts.append(account)
        problems += [Problem(lesson.path, text.line_of(at), fault) for at, fault in account.faults]
        for number in account.unmarked:
            message = unmarked_message(number, _variables_at(text, lesson, seen))
            problems.append(Problem(lesson.path, text.line_of(number.start), message, lenient))

    options = [cell.options for cell in lesson.cells]
    tally = Counter(
        outputs=sum(bool(c.output) and "varies" not in c.options for c in lesson.cells)
        + sum(bool(e.want) for c in lesson.cells if c.is_runnable for e in c.examples),
        numbers=sum(len(account.checked) for account in accounts),
        statements=sum(account.statements for account in accounts),
        given=sum(account.given for account in accounts),
        terms=sum(text.passage.terms for text in lesson.texts),
        unmarked=sum(len(account.unmarked) for account in accounts),
        examples=sum("varies" in each for each in options),
        unrun=sum("no-run" in each for each in options),
    )
    return Checked(lesson, seen, tuple(accounts), tuple(sorted(set(problems))), tally)


def _variables_at(text: Text, lesson: Lesson, seen: Seen) -> dict[str, int | float]:
    for cell in reversed(lesson.cells):
        scope = cell.fence.scope
        visible = cell.line <= text.line and text.scope[: len(scope)] == scope
        if visible and (done := observations(cell, seen)):
            return done[-1].variables
    return {}


def _missing_sections(lesson: Lesson, sections: Sequence[str]) -> list[str]:
    def words(heading: str) -> list[str]:
        return re.findall(r"[^\W\d_]+", re.sub(r"\{.*\}", "", heading).casefold())

    present = [words(text.passage.text) for text in lesson.texts if text.heading]
    return [
        f'this lesson has no section "{name}". Add "## {name}", or set kind: page.'
        for name in sections
        if lesson.kind == "lesson" and words(name) not in present
    ]
