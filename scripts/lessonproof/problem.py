"""What a check finds, and the one error that means a command was used wrongly."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Problem:
    path: str
    line: int
    message: str
    warning: bool = False

    def __str__(self) -> str:
        label = "warning: " if self.warning else ""
        return f"{self.path}:{self.line}: {label}" + self.message.replace("\n", "\n    ")


class UsageError(Exception):
    """The command cannot start. Exit status 2."""


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "lesson"), counted(1200, "output")
    ('1 lesson', '1,200 outputs')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
