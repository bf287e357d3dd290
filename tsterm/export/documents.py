"""The documents that stand for a whole analysis, by the names that `--export` takes."""

import os.path
import shlex
from collections.abc import Callable
from dataclasses import dataclass

from tsterm.analysis.analysis import Analysis
from tsterm.export.answer import answer
from tsterm.export.scripts import python_script, r_script
from tsterm.export.text import PLAIN, to_text
from tsterm.render.appearance import Appearance
from tsterm.spec.arguments import to_words
from tsterm.spec.spec import Spec
from tsterm.views.shapes import Section, Sentence
from tsterm.wording import printable

OVERVIEW = (
    "series.describe",
    "series.plot",
    "fit.coefficients",
    "forecast.plot",
    "forecast.numbers",
)
"""What `tsterm SOURCE` prints where there is no terminal."""
WHOLE = (
    *("series.describe", "series.plot", "correlation.acf", "correlation.pacf", "orders.table"),
    *("fit.coefficients", "choice.reasons", "checks.tests", "residuals.over_time", "residuals.acf"),
    *("forecast.plot", "forecast.numbers", "backtest.scores", "advice.for_command_line"),
)


def command_line(spec: Spec) -> str:
    """Return the shell line that reopens a Spec from any folder."""
    if (location := spec.data.location) != "-" and os.path.lexists(location):
        spec = spec.varied(location=os.path.abspath(location))  # noqa: PTH100
    return " ".join(map(_quoted, ["tsterm", *to_words(spec)]))


def _quoted(word: str) -> str:
    """Quote a word for the shell. Control codes are spelt out, so that no terminal obeys them."""
    if printable(word) == word:
        return shlex.quote(word)
    plain = (c if printable(c) == c and c not in "\\'" else _octal(c) for c in word)
    return f"$'{''.join(plain)}'"


def _octal(character: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(character))


def report(analysis: Analysis, appearance: Appearance = PLAIN) -> str:
    """Return the whole analysis as text, with its notes and the line that reopens it."""
    whole = answer(WHOLE, analysis)
    notes = [Section("Notes", tuple(map(Sentence, whole.notes)))] if whole.notes else []
    text = to_text([*whole.sections, *notes], appearance=appearance)
    return f"{text}\nTo reopen:\n{command_line(analysis.spec)}\n"


@dataclass(frozen=True)
class Document:
    summary: str
    suffix: str
    write: Callable[[Analysis], str]


DOCUMENTS = {
    "report": Document("The whole analysis, as text", ".txt", report),
    "command": Document(
        "The command line that reopens it", ".sh", lambda of: f"{command_line(of.spec)}\n"
    ),
    "r": Document("An R script that refits the model", ".R", r_script),
    "python": Document("A statsmodels script that refits the model", ".py", python_script),
}
