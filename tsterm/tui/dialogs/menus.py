"""The dialogs that are built from the table of commands: prompts, the palette and the help."""

from collections.abc import Callable, Sequence

from tsterm.analysis.advice.piece import Advice
from tsterm.spec.edits import Edit
from tsterm.spec.option import Option
from tsterm.tui import options
from tsterm.tui.commands import GROUPS, OPTION_COMMANDS, Command
from tsterm.tui.dialogs.glossary import TERMS
from tsterm.tui.dialogs.picker import Choice, Picker
from tsterm.tui.dialogs.prompt import Prompt
from tsterm.tui.dialogs.text import TextDialog
from tsterm.tui.keymap import Keymap
from tsterm.tui.screen import pages
from tsterm.tui.screen.footer import keys_for
from tsterm.tui.state.session import Session
from tsterm.tui.state.workspace import Workspace

FIRST_STEPS = (
    ("raise_p raise_d raise_q", "Raise the AR order, the differencing, the MA order"),
    ("lower_p lower_d lower_q", "Lower them"),
    ("seasonal log auto", "Point those keys at the season; toggle logs; choose the model"),
    ("options", "Every option: what is in force, what was chosen for you, and how to change it"),
    ("open ticker export", "Open a file or a sample; load a ticker; export"),
    ("next_pane next_view maximise", "Next pane; next view behind it; maximise it"),
    ("undo quit", "Undo; quit. Every key, and every term, is listed below"),
)
USERS_WORDS = {
    "export": "save csv excel download",
    "open": "load import",
    "levels": "confidence prediction interval",
    "threshold": "alert alarm limit capacity",
    "resample": "daily weekly monthly quarterly yearly",
    "regressors": "driver exogenous predictor",
    "holidays": "christmas easter country",
    "event": "promotion campaign",
    "exclude": "ignore outage",
    "forecast.plot": "predict",
    "totals.table": "sum budget",
    "backtest.scores": "accuracy error validation",
    "risk.threshold": "alert",
}
"""More words by which the palette finds a command, an option or a view."""
MOUSE = (
    ("click", "Focus a pane and place its cursor, or pick a page, a view or a key"),
    ("double click", "Do what enter does; elsewhere, maximise the pane"),
    ("wheel", "Scroll, or zoom a plot; with shift, pan it"),
)


def ask_for(
    option: Option, session: Session, apply: Callable[[Edit], None], example: str = ""
) -> Prompt | Picker:
    """List an option's choices for `apply`, or else prompt until what is typed can be used."""
    title = f"Set {options.label(option)}"
    if values := options.values_of(option):
        by_word = {options.written(option, value) or "automatic": value for value in values}
        choices = [Choice(word, word) for word in by_word]
        return Picker(title, choices, lambda word: apply(options.assign(option, by_word[word])))
    assert option.notation is not None
    takes = f"Such as {example}" if example else f"It takes {option.notation.expects}"
    if option.name == "regressors" and session.analysis and session.analysis.series.other_columns:
        takes = f"The columns are {', '.join(session.analysis.series.other_columns)}.\n{takes}"
    several = f" Put {options.SEPARATOR} between several." if option.repeats else ""
    note = f"{options.summary(option)}.\n{takes}.{several} A blank gives the default."
    now = options.written(option, option.of(session.spec))
    return Prompt(title, note, now, lambda text: session.edit(options.typed(option, text)))


def palette_choices(keymap: Keymap, workspace: Workspace) -> list[Choice]:
    """Offer every command, every view that applies and every option. Ties go in that order."""

    def listed(group: str, commands: Sequence[Command]) -> list[Choice]:
        return [
            Choice(name, summary, group, keymap.label(name), USERS_WORDS.get(name, ""))
            for name, summary in ((command.name, command.summary) for command in commands)
        ]

    choices = [c for group, commands in GROUPS.items() for c in listed(group.split()[0], commands)]
    for number, page in pages.PAGES.items():
        for view in (pages.VIEWS[name] for name in workspace.offered(number)):
            words = f"{view.terms} {view.command} {USERS_WORDS.get(view.name, '')}"
            label = f"Show {page.name} › {view.label}"
            choices.append(Choice(view.name, label, "Pane", words=words, title=view.label))
    return choices + listed("Option", OPTION_COMMANDS)


def help_on(keymap: Keymap, workspace: Workspace) -> TextDialog:
    """List the keys, and explain the focused pane's terms before all the others."""
    view = pages.VIEWS[workspace.focus.pane.view]
    own = view.terms.split("; ") if view.terms else []
    first = [(" ".join(map(keymap.label, names.split())), does) for names, does in FIRST_STEPS]
    sections = {"First steps": first}
    if own:
        sections[f"This pane: {view.label}"] = [(term, TERMS[term]) for term in own]
    for group, commands in GROUPS.items():
        keys = ((" ".join(keymap.keys(command.name)), command.summary) for command in commands)
        sections[f"Keys: {group.lower()}"] = [pair for pair in keys if pair[0]]
    sections["Mouse"] = list(MOUSE)
    sections["Terms"] = [(term, meaning) for term, meaning in TERMS.items() if term not in own]
    title = f"Help · {keymap.label('palette')} finds every command"
    return TextDialog(title, sections, workspace.appearance.style("accent", bold=True))


def advice_list(pieces: Sequence[Advice], keymap: Keymap, workspace: Workspace) -> TextDialog:
    entries = [
        (
            keys_for(piece, keymap),
            f"{piece.finding}{f': {piece.remedy.action}' if piece.remedy else ''}.",
        )
        for piece in pieces
    ]
    return TextDialog("Advice", {"": entries}, workspace.appearance.style("accent", bold=True))
