"""The process that runs one lesson, as one plain script would, and notes what each step did."""

import __future__

import ast
import contextlib
import faulthandler
import linecache
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
import traceback
import types
from dataclasses import replace
from pathlib import Path
from typing import Any

from lessonproof.run import notices, values
from lessonproof.run.namespaces import Namespaces
from lessonproof.run.privacy import scrubbed
from lessonproof.run.records import MOST_CELL_OUTPUT, Failure, Job, Observation, Step
from lessonproof.run.tracking import Tracker


def work(scratch: Path) -> None:
    """Run the job left in `scratch`, then wait to be ended along with any child processes."""
    job, mirror, folder, protected, environment = pickle.loads((scratch / "job").read_bytes())
    _redirect(scratch)
    _become_script(job, mirror, folder, scratch)
    tracker = Tracker(str(scratch), str(mirror), protected)
    tracker.start()
    session = _Session(job, scratch, (str(folder), str(mirror), *protected), environment)
    pid = os.getpid()
    with open(scratch / "results", "ab", buffering=0) as results:
        results.write(pickle.dumps(None))  # The clock for the first step starts here.
        for index, step in enumerate(job.steps):
            seen = replace(session.observe(index), helpers=tracker.take_helpers())
            if os.getpid() != pid:  # The lesson forked, and this is its child.
                os._exit(0)
            results.write(pickle.dumps(seen))
            if (seen.failure and not step.may_fail) or len(seen.stdout) > MOST_CELL_OUTPUT:
                break
        results.write(pickle.dumps(tracker.inputs()))
    (scratch / "done").touch()
    time.sleep(60)


def _redirect(scratch: Path) -> None:
    """By descriptor, so that C code and child processes are heard too."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        os.dup2(os.open(scratch / name, os.O_WRONLY | os.O_APPEND), descriptor)
    stack = os.open(scratch / "stack", os.O_WRONLY | os.O_APPEND)
    faulthandler.enable(stack)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, stack)


def _become_script(job: Job, mirror: Path, folder: Path, scratch: Path) -> None:
    os.chdir(folder)
    sys.path[:0] = dict.fromkeys((str(folder), str(mirror)))
    os.environ["TMPDIR"] = tempfile.tempdir = str(scratch / "tmp")
    script = scratch / "lesson.py" if (folder / "lesson.py").exists() else folder / "lesson.py"
    shown = [step.code for step in job.steps if step.kind == "cell" and not step.scope]
    script.write_text("\n".join(shown), encoding="utf-8")
    main = types.ModuleType("__main__")
    main.__file__ = str(script)
    sys.modules["__main__"], sys.argv = main, [script.name]
    # A helper named like a module that is already loaded must still be the one imported.
    for helper in (*folder.glob("*.py"), *mirror.glob("*.py")):
        if helper.stem != "__main__":
            sys.modules.pop(helper.stem, None)

    lines = ["\n"] * max(step.line + step.code.count("\n") for step in job.steps)
    for step in job.steps:
        if step.kind != "mark":
            for number, line in enumerate(step.code.split("\n"), step.line - 1):
                lines[number] = line + "\n"
    linecache.cache[job.path] = (0, None, lines, job.path)
    notices.show_plainly()

    # Undo what sharing a preloaded parent would otherwise change.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    if "matplotlib" in sys.modules and os.path.isfile("matplotlibrc"):
        sys.modules["matplotlib"].rc_file("matplotlibrc", use_default_template=False)


class _Session:
    def __init__(
        self, job: Job, scratch: Path, places: tuple[str, ...], environment: dict[str, str]
    ) -> None:
        self.job, self.scratch = job, scratch
        self.places, self.environment = (*places, str(scratch)), environment
        self.flags = 0  # A __future__ import holds for the cells below it.
        self.names = Namespaces(vars(sys.modules["__main__"]))

    def observe(self, index: int) -> Observation:
        step = self.job.steps[index]
        self.names.enter(step.scope)
        notices.start_cell()
        found: dict[str, Any] = {}
        try:
            try:
                self.execute(step, found)
            finally:
                if "matplotlib.pyplot" in sys.modules:
                    from lessonproof.run import figures

                    found["figures"] = tuple(figures.take())
        except BaseException as error:
            found["failure"] = self.failure(error, index)
        if step.kind != "mark":
            found["variables"] = values.variables(self.names.everything)
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(AttributeError, ValueError):  # replaced or closed
                stream.flush()
        return Observation(self.drain("stdout"), self.scrub(self.drain("stderr")), **found)

    def execute(self, step: Step, found: dict[str, Any]) -> None:
        def compiled(mode: str) -> types.CodeType:
            # Padded to its place, so that tracebacks and syntax errors point at the Markdown.
            source: str | ast.Interactive = "\n" * (step.line - 1) + step.code
            if mode == "single":
                source = ast.Interactive(ast.parse(source, self.job.path).body)
            code: types.CodeType = compile(source, self.job.path, mode, self.flags, True)
            self.flags |= code.co_flags & __future__.annotations.compiler_flag
            return code

        def display(value: object) -> None:
            found["echoed"] = found.get("echoed", False) or value is not None
            sys.__displayhook__(value)

        match step.kind:
            case "cell":
                self.names.run_shown(compiled("exec"))
            case "hidden":
                self.names.run_hidden(compiled("exec"))
            case "example":
                sys.displayhook = display
                self.names.run_shown(compiled("single"))
            case "mark":
                value = self.names.run_hidden(compiled("eval"))
                used = {n.id for n in ast.walk(ast.parse(step.code)) if isinstance(n, ast.Name)}
                if used & self.names.everything.keys():
                    found["value"] = values.plain(value)
            case "module":
                from lessonproof.run.helper_doctests import run_doctests

                found["doctests"] = run_doctests(step.code)
            case "script":
                Path("lesson.py").write_text(step.code, encoding="utf-8")
                fresh = os.environ | {"MPLBACKEND": "agg", "PYTHONHASHSEED": "1"}
                found["value"] = not subprocess.call([sys.executable, "lesson.py"], env=fresh)

    def failure(self, error: BaseException, index: int) -> Failure:
        steps = self.job.steps
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.job.path]
        text = "".join(traceback.format_exception_only(error)).strip()
        if isinstance(error, SyntaxError) and error.filename == self.job.path:
            lines, text = [*lines, error.lineno], f"{type(error).__name__}: {error.msg}"
        line = (lines[-1] if lines else None) or steps[index].line
        holders = (
            earlier
            for earlier in range(index, -1, -1)
            if 0 <= line - steps[earlier].line <= steps[earlier].code.count("\n")
        )
        holder = next(holders, index)
        names = tuple(kind.__name__ for kind in type(error).__mro__)
        return Failure(names, self.scrub(text[:2000]), holder, line - steps[holder].line)

    def drain(self, name: str) -> str:
        with open(self.scratch / name, "r+b") as file:
            content = file.read(MOST_CELL_OUTPUT + 1)
            if content:
                file.truncate(0)
        return content.decode(errors="replace")

    def scrub(self, text: str) -> str:
        return scrubbed(text, self.places, self.environment)


if __name__ == "__main__":
    _runner = sys.modules[__name__]  # Keep this module alive once the lesson is __main__.
    work(Path(sys.argv[1]))
