"""The one table of commands. It feeds the keys, the footer, the palette, the help and the docs."""

from dataclasses import dataclass

from tsterm.analysis.simulation import draw_again
from tsterm.spec import edits
from tsterm.spec.edits import Edit, cycle, toggle
from tsterm.spec.option import Option
from tsterm.spec.spec import OPTIONS
from tsterm.tui import options
from tsterm.tui.screen import pages


@dataclass(frozen=True)
class Ask:
    """Prompt for an option's value, typed as on the command line. A blank gives its default."""

    option: str
    example: str = ""


@dataclass(frozen=True)
class Command:
    name: str
    """What the settings file calls it."""
    keys: str
    """Its default keys, separated by spaces. With none, it is reached through the palette."""
    summary: str
    does: Edit | Ask | str
    """An edit of the Spec, a prompt, or a call of one of the `Handlers`."""


GROUPS: dict[str, tuple[Command, ...]] = {
    "Model": (
        Command("options", ", f2", "Show and edit every option", "options"),
        Command("raise_p", "p", "Raise the AR order p", edits.step_order("p", +1)),
        Command("lower_p", "P", "Lower the AR order p", edits.step_order("p", -1)),
        Command("raise_d", "d", "Difference once more", edits.step_order("d", +1)),
        Command("lower_d", "D", "Difference once less", edits.step_order("d", -1)),
        Command("raise_q", "q", "Raise the MA order q", edits.step_order("q", +1)),
        Command("lower_q", "Q", "Lower the MA order q", edits.step_order("q", -1)),
        Command("seasonal", "s", "Point the order keys at the season, or back", "seasonal"),
        Command("period", "m", "Set the seasonal period", Ask("period", "12")),
        Command("auto", "a", "Choose the model automatically", edits.choose_automatically),
        Command("log", "l", "Toggle logs", edits.toggle_log),
        Command("difference", "f", "Toggle differencing", edits.toggle_difference(False)),
        Command("seasonal_difference", "F", "Toggle seasonal differencing",
                edits.toggle_difference(True)),
        Command("constant", "c", "Toggle the mean or drift", edits.toggle_constant),
        Command("trend", "T", "Toggle a linear trend", toggle("trend")),
        Command("outliers", "x", "Toggle allowing for outliers", edits.toggle_outliers),
        Command("criterion", "i", "Cycle AICc, AIC, BIC", cycle("criterion", "aicc", "aic", "bic")),
        Command("box_cox", "B", "Set a Box-Cox transform", Ask("box_cox", "0.5, or auto")),
        Command("fourier", "w", "Set Fourier terms for long seasons", Ask("fourier", "365.25:4")),
        Command("order", "O", "Type the order p,d,q", Ask("order", "2,1,0")),
        Command("advice", "A", "List all the advice", "advice"),
        Command("take_advice", "y", "Take the advice on screen", "take_advice"),
        Command("undo", "u", "Undo", "undo"),
        Command("redo", "U", "Redo", "redo"),
    ),
    "Forecast": (
        Command("longer", "h", "Lengthen the horizon", edits.step_horizon(+1)),
        Command("shorter", "H", "Shorten the horizon", edits.step_horizon(-1)),
        Command("levels", "%", "Set the levels of the bands", Ask("levels", "85,95")),
        Command("blend", "b", "Toggle the blend with ETS and Theta",
                edits.toggle_blend),
        Command("log_axis", "L", "Toggle a log axis", toggle("log_axis")),
        Command("paths", "*", "Toggle simulated paths", cycle("paths", 0, edits.PATHS)),
        Command("holdout", "v", "Toggle holding out the last points", toggle("holdout")),
        Command("garch_bands", "g", "Toggle bands that follow volatility", toggle("garch_bands")),
        Command("threshold", "!", "Set a threshold to cross", Ask("threshold", "700")),
    ),
    "Identify": (
        Command("more_lags", "]", "Show more lags", edits.step_lags(+1)),
        Command("fewer_lags", "[", "Show fewer lags", edits.step_lags(-1)),
        Command("lag_zero", "Z", "Toggle lag 0", toggle("lag_zero")),
        Command("plain_limits", "#", "Toggle the plain limits ±1.96/√n", toggle("plain_limits")),
        Command("other", "&", "Compare with a second series", Ask("other", "a column or a file")),
    ),
    "Backtest and risk": (
        Command("pin", "k", "Keep this model as a rival, or drop it", "pin"),
        Command("unpin", "K", "Drop every kept rival", edits.assign(pins=())),
        Command("garch", "G", "Cycle GARCH, GJR-GARCH, EGARCH, ARCH",
                cycle("garch", "garch", "gjr", "egarch", "arch")),
        Command("errors", "E", "Switch normal and Student-t errors",
                cycle("errors", "normal", "t")),
    ),
    "Data": (
        Command("open", "o", "Open a file, a sample or a recent source", "open"),
        Command("export", "e", "Export a table, the screen, a report or a script", "export"),
        Command("simulate", "S", "Simulate a process", "simulate"),
        Command("redraw", "r", "Draw the simulated process again", draw_again),
        Command("ticker", "t", "Load a ticker", "ticker"),
        Command("notes", "N", "Show what was picked, dropped or assumed",
                "workspace.show('series.notes')"),
        Command("reload", "ctrl+r", "Read the source again", "reload"),
        Command("crop", "V", "Make the visible range the sample", "crop"),
        Command("uncrop", "", "Use the whole range again", edits.whole_range),
        Command("resample", "R", "Resample to a coarser step", Ask("resample", "monthly")),
    ),
    "Watchlist": (
        Command("sort", "W", "Sort the watchlist another way", "sort"),
        Command("find", "/", "Search the watchlist by name, group or flag", "find"),
        Command("group", "ctrl+g", "Group the watchlist by a column, with totals", "group"),
        Command("drop", "delete", "Drop the selected row from the watchlist", "drop"),
    ),
    "Move": (
        *(Command(f"page_{n}", str(n), f"Page {n}: {name}", f"workspace.turn({n})")
          for n, name in pages.NAMES.items()),
        Command("next_pane", "tab", "Go to the next pane", "workspace.next_pane(1)"),
        Command("previous_pane", "shift+tab", "Go to the previous pane", "workspace.next_pane(-1)"),
        Command("next_view", "space", "Show the next view behind this pane",
                "workspace.next_view(1)"),
        Command("previous_view", "backspace", "Show the previous view behind this pane",
                "workspace.next_view(-1)"),
        Command("maximise", "z", "Maximise the pane, or restore it", "workspace.maximise"),
        Command("numbers", "n", "Show the pane's numbers, or its plot", "workspace.numbers"),
        Command("left", "left", "Move the cursor left", "workspace.move(-1, 0)"),
        Command("right", "right", "Move the cursor right", "workspace.move(1, 0)"),
        Command("up", "up", "Move the cursor up, or scroll", "workspace.move(0, -1)"),
        Command("down", "down", "Move the cursor down, or scroll", "workspace.move(0, 1)"),
        Command("page_up", "pageup", "Scroll up a paneful", "workspace.scroll_page(-1)"),
        Command("page_down", "pagedown", "Scroll down a paneful", "workspace.scroll_page(1)"),
        Command("adopt", "enter", "Act on the order, row or time under the cursor", "adopt"),
        Command("zoom_in", "+ =", "Zoom the time axis in", "workspace.zoom(0.5)"),
        Command("zoom_out", "-", "Zoom the time axis out", "workspace.zoom(2)"),
        Command("pan_left", "< shift+left", "Pan to earlier times", "workspace.pan(-0.25)"),
        Command("pan_right", "> shift+right", "Pan to later times", "workspace.pan(0.25)"),
        Command("reset", "0", "Reset the panes, their zooms and cursors", "workspace.reset"),
    ),
    "App": (
        Command("help", "? f1", "Help on this pane, and every key", "help"),
        Command("palette", "ctrl+p :", "Search every command", "palette"),
        Command("theme", "ctrl+t", "Switch the theme", "theme"),
        Command("ascii", "", "Toggle drawing in plain ASCII", "ascii"),
        Command("cancel", "escape", "Close, or cancel the work in progress", "cancel"),
        Command("suspend", "ctrl+z", "Suspend to the shell; fg resumes",
                "app.action_suspend_process"),
        Command("quit", "ctrl+q ctrl+c", "Quit", "app.exit"),
    ),
}  # fmt: skip


def _command_for(option: Option) -> Command:
    """Switch an option that has two values, and ask for any other."""
    name = "seasonal_order" if option.name == "seasonal" else option.name
    switches = option.notation is None or len(options.values_of(option)) == 2
    summary = f"{'Switch' if switches else 'Set'} {options.label(option)}: {option.help}"
    return Command(name, "", summary, options.step(option, 1) if switches else Ask(option.name))


_LISTED = {command.name: command for group in GROUPS.values() for command in group}
OPTION_COMMANDS = tuple(
    command for command in map(_command_for, OPTIONS.values()) if command.name not in _LISTED
)
"""One for each option that has none above. The palette finds it, and `[keys]` can bind it."""
COMMANDS = _LISTED | {command.name: command for command in OPTION_COMMANDS}
