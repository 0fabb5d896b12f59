"""A Matplotlib backend that keeps each figure as SVG. The page's Python loads this file too."""

import io
import re

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import Collection
from matplotlib.figure import Figure

FigureCanvas = FigureCanvasAgg
MOST_VECTOR_POINTS = 5000
_drawn: list[str] = []


def show(*, block: bool | None = None) -> None:
    from matplotlib import pyplot

    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        pyplot.close(figure)
        if figure.axes or figure.images or figure.texts:
            _drawn.append(_svg(figure))


def take() -> list[str]:
    """The figures shown or left open since the last call."""
    show()
    taken = _drawn[:]
    _drawn.clear()
    return taken


def _svg(figure: Figure) -> str:
    for axes in figure.axes:
        for artist in axes.collections:
            if _points(artist) > MOST_VECTOR_POINTS:
                artist.set_rasterized(True)
    text = io.StringIO()
    # A fixed salt and no date: two builds give the same bytes.
    with matplotlib.rc_context({"svg.hashsalt": "lessonproof"}):
        crop = None if figure.get_layout_engine() else "tight"
        blank = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(text, format="svg", dpi=200, bbox_inches=crop, metadata=blank)
    # A hundredth of a point is finer than any screen, and halves the download.
    return re.sub(r' (?:d|x|y)="[^"]*"', _shortened, text.getvalue())


def _points(artist: Collection) -> int:
    return max(len(artist.get_paths()), len(artist.get_offsets()))  # type: ignore[arg-type]


def _shortened(attribute: re.Match[str]) -> str:
    return re.sub(r"(?<=\.\d\d)\d+", "", attribute[0])
