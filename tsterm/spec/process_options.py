"""The settings of a process, as flags, keywords, fields of a dialog and a `sim:` location."""

import os.path
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tsterm.errors import UsageError
from tsterm.spec.notation import Notation, choice, number, whole
from tsterm.spec.option import Option
from tsterm.spec.process import Kind, Process

PREFIX = "sim:"
MOST_COEFFICIENTS = 30
LONGEST_SEASON = 366
_SIZE = number(-1e15, 1e15)


def _read_coefficients(typed: str) -> tuple[float, ...]:
    items = typed.replace("−", "-").strip("()[] ").replace(",", " ").split()
    values = [number(-1e3, 1e3).read(item) for item in items]
    while values and not values[-1]:
        values.pop()
    if len(values) > MOST_COEFFICIENTS:
        raise ValueError
    return tuple(values)


_COEFFICIENTS = Notation(
    "A,B,...", f"up to {MOST_COEFFICIENTS} numbers, such as 0.7,-0.4", _read_coefficients
)

KINDS: dict[Kind, tuple[str, ...]] = {
    "arima": (
        "ar", "ma", "diff", "sar", "sma", "seasonal_diff", "period", "mean", "intercept", "drift",
        "sigma", "n", "seed",
    ),
    "noise": ("mean", "sigma", "n", "seed"),
    "walk": ("drift", "mean", "sigma", "n", "seed"),
    "steps": ("up", "mean", "n", "seed"),
    "sine": ("period", "amplitude", "mean", "sigma", "n", "seed"),
}  # fmt: skip
"""The settings that each kind of process takes."""


KIND = Option(
    "kind", choice(*KINDS), "ARIMA, white noise, a random walk, ±1 steps or a sine", spelling="kind"
)
"""It is given as a bare word, so messages call it by its name."""
SETTINGS = {
    option.name: option
    for option in (
        Option("ar", _COEFFICIENTS, "the AR coefficients φ"),
        Option("ma", _COEFFICIENTS, "the MA coefficients θ, with a plus sign"),
        Option("diff", whole(0, 2, "d"), "the differences that make it stationary"),
        Option("sar", _COEFFICIENTS, "the seasonal AR coefficients Φ"),
        Option("sma", _COEFFICIENTS, "the seasonal MA coefficients Θ"),
        Option("seasonal_diff", whole(0, 2, "D"), "the seasonal differences"),
        Option("period", number(2, 1e6, "m"), "steps in a season, or in a sine's cycle: 188.5"),
        Option("up", number(0.001, 0.999, "P"), "the chance of a step of +1"),
        Option("amplitude", _SIZE, "the height of the sine"),
        Option("mean", _SIZE, "the mean, or the starting level if there is none"),
        Option("intercept", _SIZE, "the constant c of the equation, in place of a mean"),
        Option("drift", _SIZE, "a steady change per step"),
        Option("sigma", number(1e-15, 1e15), "the standard deviation of the shocks"),
        Option("n", whole(10, 5_000_000), "values to draw"),
        Option("seed", whole(0, 2**32 - 1), "the same seed draws the same shocks"),
    )
}


def from_settings(settings: Mapping[str, Any]) -> Process:
    """Read settings, each as text or as a Python value. None is the default."""
    given = {name: value for name, value in settings.items() if value is not None}
    kind: Kind = KIND.parse(given.pop("kind", "arima"))
    if strays := [name for name in given if name not in KINDS[kind]]:
        raise UsageError(
            f"The process {kind} has no setting {strays[0]!r}.",
            f"It takes {', '.join(KINDS[kind])}.",
        )
    process = Process(kind, **{name: SETTINGS[name].parse(value) for name, value in given.items()})
    if kind == "arima" and (process.period % 1 or process.period > LONGEST_SEASON):
        raise UsageError(
            f"A seasonal ARIMA process takes a whole period of at most {LONGEST_SEASON}.",
            f"For a cycle of {process.period:g} steps, simulate a sine.",
        )
    rival = "drift" if process.diff or process.seasonal_diff else "mean"
    if process.intercept and getattr(process, rival):
        raise UsageError(f"The intercept sets the {rival}, so they conflict.", "Give one of them.")
    return process


def to_settings(process: Process) -> dict[str, str]:
    """Write the settings that differ from their defaults, and always the length and the seed."""
    return {
        name: SETTINGS[name].show(value)
        for name in KINDS[process.kind]
        if (value := getattr(process, name)) != getattr(Process, name) or name in ("n", "seed")
    }


def to_location(process: Process) -> str:
    """Write, say, `sim:arima:ar=1.8,-0.9:intercept=70:n=200:seed=0`. It needs no shell quotes."""
    pairs = (f"{name}={typed}" for name, typed in to_settings(process).items())
    return PREFIX + ":".join([process.kind, *pairs])


def from_location(location: str) -> Process | None:
    """Return the process that a location names; None for any other source."""
    if not location.startswith(PREFIX) or os.path.lexists(location):
        return None
    settings: dict[str, str] = {}
    for item in filter(None, location.removeprefix(PREFIX).split(":")):
        name, _, typed = item.rpartition("=")
        name = name.strip().replace("-", "_") or "kind"
        if name in settings:
            raise _malformed(location, f"It gives the {name} twice.")
        settings[name] = typed
    try:
        return from_settings(settings)
    except UsageError as fault:
        raise _malformed(location, str(fault).removeprefix("--")) from None


def redrawn(process: Process) -> Process:
    """Return the same process with the next seed."""
    return replace(process, seed=(process.seed + 1) % 2**32)


def _malformed(location: str, fault: str) -> UsageError:
    return UsageError(f"Cannot draw {location}: {fault}", "An example is sim:ar=0.7,-0.4:n=200.")
