"""One piece of advice."""

from dataclasses import dataclass

from tsterm.analysis.advice.remedies import Remedy


@dataclass(frozen=True)
class Advice:
    kind: str
    cause: str
    """What is the matter, as a person would say it."""
    evidence: str = ""
    """The figures behind that, which a narrow screen leaves out."""
    remedy: Remedy | None = None
    alarm: bool = True
    """Whether it finds fault with the model, rather than explaining it."""

    @property
    def finding(self) -> str:
        return f"{self.cause} ({self.evidence})" if self.evidence else self.cause

    @property
    def text(self) -> str:
        """The piece as it is printed. The dashboard names the user's own keys instead."""
        return self.finding + (f": try {self.remedy.option}." if self.remedy else ".")


def rounded(value: float, digits: int = 3) -> str:
    """Write so many significant digits, as 1,410 and not as 1.41e+03."""
    return f"{float(f'{value:.{digits}g}'):,.15g}"
