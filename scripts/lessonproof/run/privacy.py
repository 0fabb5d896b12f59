"""Keep the author's machine out of the warnings and errors that a page shows."""

import os
import re
import sys

_FOLDERS = re.compile(r"""(?<![\w.:/)\]>])(?:/|[A-Za-z]:\\+)(?:[\w.@+~-]+[/\\]+)+""")
_SHORTEST_SECRET = 6


def scrubbed(text: str, places: tuple[str, ...], environment: dict[str, str]) -> str:
    """
    >>> scrubbed("no /srv/me/data.csv for s3cret-key", (), {"TOKEN": "s3cret-key"})
    'no …/data.csv for $TOKEN'
    """
    if not text:
        return text
    home = os.path.expanduser("~")
    swaps = {
        value: f"${name}"
        for name, value in environment.items()
        if len(value) >= _SHORTEST_SECRET and not os.path.isabs(value)
    }
    folders = [
        *places,
        sys.prefix,
        sys.base_prefix,
        home,
        *filter(os.path.isabs, environment.values()),
    ]
    swaps |= {folder: "…" for folder in folders if len(folder) > 1}
    for secret in sorted(swaps, key=len, reverse=True):
        edge = r"(?![\w-])" if swaps[secret] == "…" else ""
        text = re.sub(re.escape(secret) + edge, swaps[secret].replace("\\", ""), text)
    return _FOLDERS.sub("…/", text).replace("……", "…")
