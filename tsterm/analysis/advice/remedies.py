"""What a piece of advice asks for: as keys, as options, and as an edit of the Spec."""

from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.order import Order
from tsterm.spec import edits, notation
from tsterm.spec.edits import Edit, Shown
from tsterm.spec.spec import Spec


@dataclass(frozen=True)
class Remedy:
    action: str
    """Completes `press l to ...`."""
    commands: tuple[str, ...]
    """The dashboard's commands that apply it, in turn."""
    key: str
    """Their default keys."""
    option: str
    """The same on the command line."""
    edit: Edit


TAKE_LOGS = Remedy("take logs", ("log",), "l", "--log", edits.assign(log=True, box_cox=None))
TAKE_ROOTS = Remedy(
    "set Box-Cox to 0.5", ("box_cox",), "B", "--box-cox 0.5", edits.assign(log=None, box_cox=0.5)
)
SEARCH = Remedy(
    "search for a better order", ("auto",), "a", "the automatic order", edits.choose_automatically
)
FOLLOW_VOLATILITY = Remedy(
    "let the bands follow them",
    ("garch_bands",),
    "g",
    "--garch-bands",
    edits.assign(garch_bands=True),
)
ALLOW_OUTLIERS = Remedy(
    "allow for it", ("outliers",), "x", "--outliers", edits.assign(outliers=True)
)
ADD_DRIFT = Remedy("add a drift", ("constant",), "c", "--constant", edits.toggle_constant)


def keep_positive(values: Floats) -> Remedy:
    """Logs cannot take a zero, and square roots can."""
    return TAKE_LOGS if np.nanmin(values) > 0 else TAKE_ROOTS


def search_with(d: int) -> Remedy:
    edit = edits.assign(diff=d)
    return Remedy(f"search again with d = {d}", ("take_advice",), "y", f"--diff {d}", edit)


def adopt(order: Order) -> Remedy:
    def edit(spec: Spec, shown: Shown) -> Spec:
        return edits.with_orders(spec, shown, order[:3], order[3:6])

    option = "--order {},{},{}" + (" --seasonal {},{},{}" if order.is_seasonal else "")
    return Remedy("adopt it", ("take_advice",), "y", option.format(*order), edit)


def step(order: Order, action: str, letter: str, by: int, seasonal: bool = False) -> Remedy:
    """Return the remedy that raises or lowers one of the fitted orders."""
    name = letter.upper() if seasonal else letter
    order = order._replace(**{name: getattr(order, name) + by})
    command, key = (f"raise_{letter}", letter) if by > 0 else (f"lower_{letter}", letter.upper())
    commands: tuple[str, ...] = (command,)
    if name == "D":
        commands, key = ("seasonal_difference",), "F"
    elif seasonal:
        commands, key = ("seasonal", command), f"s then {key}"
    return replace(adopt(order), action=action, commands=commands, key=key)


def add_waves(cycles: tuple[tuple[float, int], ...], period: int) -> Remedy | None:
    if any(round(steps) == period for steps, _ in cycles):
        return None
    cycles = (*cycles, (float(period), 4))
    typed = notation.FOURIER.write(cycles)
    edit = edits.assign(fourier=cycles)
    return Remedy(f"add Fourier terms {typed}", ("fourier",), "w", f"--fourier {typed}", edit)
