"""A lesson's bytes to a `Lesson`."""

import doctest
import re
import sys
from dataclasses import replace
from typing import cast

from lessonproof.problem import Problem
from lessonproof.read.blocks import Fence, Prose, Unreadable, read_blocks
from lessonproof.read.front_matter import read_front_matter
from lessonproof.read.header import read_header
from lessonproof.read.inline import DEFINITION, read_passage
from lessonproof.read.lesson import Answer, Cell, Exercise, Lesson, Text

MOST_BYTES = 2_000_000
LINE_END = re.compile(r"\r\n|\r|\n")

Faults = list[tuple[int, str]]


def decode(path: str, content: bytes) -> Lesson:
    def refused(line: int, message: str) -> Lesson:
        return Lesson(path, "", {"kind": "page"}, problems=(Problem(path, line, message),))

    if len(content) > MOST_BYTES:
        return refused(1, "this lesson is over the limit of 2 MB. Move its data to a helper file.")
    try:
        source = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return refused(line, "this file is not UTF-8. Save it with the encoding UTF-8.")
    if "\0" in source:
        return refused(1, "this file holds zero bytes, as UTF-16 does. Save it as UTF-8.")
    return parse(path, LINE_END.sub("\n", source))


def parse(path: str, source: str) -> Lesson:
    meta, body_line, faults = read_front_matter(source)
    terms = tuple(cast(list[str], meta.get("terms", [])))
    links = frozenset(found["name"].lower() for found in DEFINITION.finditer(source))
    cells: list[Cell] = []
    texts: list[Text] = []
    answers: list[Answer] = []
    listings: list[Fence] = []
    cell_above = False

    def fence_text(fence: Fence, line: int, words: str, is_label: bool) -> Text:
        texts.append(Text(line, None, fence.scope, read_passage(words, is_label, terms)))
        return texts[-1]

    for block in read_blocks(source, body_line):
        follows_cell, cell_above = cell_above, False
        if isinstance(block, Unreadable):
            faults.append((block.line, block.message))
            continue
        if isinstance(block, Prose):
            passage = read_passage(block.text, block.heading, terms, links)
            texts.append(Text(block.line, block.offset, block.scope, passage, block.heading))
            cell_above = follows_cell and bool(re.fullmatch(r"(?s)\s*<!--.*-->\s*", block.text))
            continue
        language, options, header_faults = read_header(block.header)
        faults += [(block.line, fault) for fault in header_faults]
        captions: dict[str, Text] = {
            name: fence_text(block, block.line, options[name], is_label=name != "label")
            for name in ("alt", "title", "differs", "label")
            if name in options and language in ("python", "pycon", "answer", "output")
        }
        if language in ("python", "pycon"):
            examples = _examples(block, faults) if language == "pycon" else ()
            cells.append(Cell(block, language, options, captions, examples=examples))
            cell_above = True
        elif language == "output":
            if fault := _misplaced_output(block, cells[-1] if follows_cell else None):
                faults.append((block.line, fault))
            else:
                cells[-1] = replace(cells[-1], output=block)
        elif language == "answer":
            numbered = enumerate(block.body, block.line + 1)
            lines = [fence_text(block, n, words, False) for n, words in numbered if words.strip()]
            answers.append(Answer(block, captions.get("label"), tuple(lines)))
            faults += _answer_faults(answers[-1])
        elif language:
            listings.append(block)

    exercises = _exercises(cells, faults)
    faults += [(text.line_of(at), fault) for text in texts for at, fault in text.passage.faults]
    problems = tuple(Problem(path, line, message) for line, message in faults)
    parts = (tuple(cells), tuple(texts), tuple(answers), exercises, tuple(listings))
    return Lesson(path, source, meta, body_line, *parts, problems)


def _misplaced_output(output: Fence, cell: Cell | None) -> str | None:
    if cell is None or cell.language != "python" or cell.fence.scope != output.scope:
        return "this output block has no python cell right above it. Move it under its cell."
    for option in ("hidden", "no-run", "checks"):
        if option in cell.options:
            return f"a {option} cell shows no output. Remove this block, or that option."
    return None


def _examples(fence: Fence, faults: Faults) -> tuple[doctest.Example, ...]:
    try:
        parts = doctest.DocTestParser().parse("\n".join(fence.body) + "\n", "this block")
    except ValueError as error:
        faults.append((fence.line, f"this doctest cannot be read: {error}"))
        return ()
    examples = tuple(part for part in parts if isinstance(part, doctest.Example))
    loose = "".join(part for part in parts if isinstance(part, str))
    if not examples or re.search(r"^(?!\s*(?:>>>|#))\s*\S", loose, re.MULTILINE):
        advice = "Start code with >>> and write an empty line of output as <BLANKLINE>."
        faults.append((fence.line, f"this doctest holds text that is not checked. {advice}"))
    for example in examples:
        if example.options.get(doctest.SKIP):
            message = "a skipped example looks checked but is not. Move it to a no-run cell."
            faults.append((fence.line + 1 + example.lineno, message))
    return examples


def _answer_faults(answer: Answer) -> Faults:
    shape = "a line of an answer block starts with one number and its mark, like 1.92`= w`."
    faults = [] if answer.lines else [(answer.fence.line, shape)]
    for index, text in enumerate(answer.lines):
        words, mark = text.passage.text, next(iter(text.passage.marks), None)
        number = mark.targets[0] if mark and mark.kind == "=" and len(mark.targets) == 1 else None
        if not mark or not number or words[: number.start].strip():
            return [*faults, (text.line, shape)]
        if number.value is None or abs(number.value) > sys.float_info.max:
            return [*faults, (text.line, f"{number.text} is too large for an answer box.")]
        right = answer.lines[0].passage.marks[0].targets[0]
        if index and not words[mark.end :].strip():
            faults.append((text.line, "this wrong answer has no hint. Write one after its mark."))
        elif index and number.value == right.value:
            faults.append((text.line, f"{number.text} is the right answer, so it needs no hint."))
    return faults


def _exercises(cells: list[Cell], faults: Faults) -> tuple[Exercise, ...]:
    roles = ("stub", "checks", "solution")
    parts = [(role, cell) for cell in cells for role in roles if role in cell.options]
    exercises = []
    while parts:
        if tuple(role for role, _ in parts[:3]) != roles:
            message = (
                "an exercise is a stub cell, a checks cell and a solution cell, in that order."
            )
            faults.append((parts.pop(0)[1].line, message))
            continue
        stub, checks, solution = (parts.pop(0)[1] for _ in roles)
        if stub.fence.scope or checks.fence.scope or not solution.fence.scope:
            message = 'put the solution, and not the stub or checks, under ??? success "Solution".'
            faults.append((solution.line, message))
        exercises.append(Exercise(stub, checks, solution))
    return tuple(exercises)
