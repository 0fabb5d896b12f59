"""Inside a worker: note what the lesson reads, and keep it from writing to its sources."""

import os
import sys
import sysconfig
from typing import Any

from lessonproof.run.records import Inputs
from lessonproof.store import fingerprint, stamp

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGES = {"os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.truncate": 1, "os.rename": 2}
_READS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}


def _folders(*paths: str) -> tuple[str, ...]:
    return tuple(os.path.join(os.path.realpath(path), "") for path in paths)


class Tracker:
    def __init__(self, scratch: str, mirror: str, protected: tuple[str, ...]) -> None:
        self.mirror = os.path.join(mirror, "")
        self.protected = _folders(*protected)
        self.ignored = (*_folders(scratch), "/proc/", "/sys/", "/dev/")
        self.packages = _folders(*(path for path in sys.path if path.endswith("-packages")))
        self.python = _folders(sysconfig.get_path("stdlib"))
        self.preloaded = set(sys.modules)
        self.helpers: set[str] = set()
        self.outside: dict[str, str] = {}
        self.libraries: dict[str, str] = {}
        self.variables: set[str] = set()
        self.busy = False

    def start(self) -> None:
        variables = self.variables

        class WatchedEnvironment(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> Any:
                variables.add(os.fsdecode(name))
                return super().__getitem__(name)

        os.environ.__class__ = WatchedEnvironment
        sys.addaudithook(self.audit)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _CHANGES:
            for path in arguments[: _CHANGES[event]]:
                if not isinstance(path, int):
                    folder, name = os.path.split(os.path.abspath(os.fsdecode(path)))
                    self.refuse_if_protected(os.path.join(os.path.realpath(folder), name))
        elif event in _READS and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0] or "."))
            flags = arguments[2] if event == "open" else 0
            if flags & _WRITING:
                self.refuse_if_protected(os.path.realpath(path))
            if not flags & (os.O_WRONLY | os.O_TRUNC) and not path.endswith(".pyc"):
                self.note(path)

    def refuse_if_protected(self, path: str) -> None:
        if path.startswith(self.protected):
            name = os.path.basename(path)
            raise PermissionError(
                f"a lesson may not change {name} in lessons_src. Write a new file."
            )

    def note(self, path: str) -> None:
        if path.startswith(self.mirror):
            self.helpers.add(path.removeprefix(self.mirror).replace(os.sep, "/"))
        elif path.startswith(self.packages):
            self.libraries[path] = stamp(path)
        elif not self.busy and not path.startswith(self.python):
            real = os.path.realpath(path)
            # A link in the scratch folder ends with the run; any other may be pointed elsewhere.
            known_as = real if path.startswith(self.ignored) else path
            if not real.startswith(self.ignored) and known_as not in self.outside:
                self.busy = True  # Taking a fingerprint opens the file too.
                self.outside[known_as] = fingerprint(real)
                self.busy = False

    def take_helpers(self) -> tuple[str, ...]:
        taken, self.helpers = self.helpers, set()
        return tuple(sorted(taken))

    def inputs(self) -> Inputs:
        # Python does not open a module's source when it has the bytecode.
        for name in sys.modules.keys() - self.preloaded:
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if isinstance(file, str):
                self.note(os.path.abspath(file))
        return Inputs(dict(self.outside), dict(self.libraries), tuple(sorted(self.variables)))
