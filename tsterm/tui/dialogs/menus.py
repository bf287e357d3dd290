"""The dialogs that are built from the table of commands: prompts, the palette and the help."""

from collections.abc import Sequence

from tsterm.analysis.advice.rules import Advice
from tsterm.spec import edits
from tsterm.spec.arguments import from_keywords
from tsterm.spec.edits import Shown
from tsterm.spec.spec import OPTIONS, Spec
from tsterm.tui.commands import GROUPS, Ask, Command
from tsterm.tui.dialogs.glossary import TERMS
from tsterm.tui.dialogs.picker import Choice, Picker
from tsterm.tui.dialogs.prompt import Prompt
from tsterm.tui.dialogs.reader import Reader
from tsterm.tui.keymap import Keymap
from tsterm.tui.screen import pages
from tsterm.tui.screen.footer import keys_for
from tsterm.tui.state.session import Session
from tsterm.tui.state.workspace import Workspace

FIRST_STEPS = (
    ("raise_p raise_d raise_q", "Raise the AR order, the differencing, the MA order"),
    ("lower_p lower_d lower_q", "Lower them"),
    ("seasonal log auto", "Point those keys at the season; toggle logs; choose the model"),
    ("open ticker export", "Open a file or a sample; load a ticker; export"),
    ("next_pane next_view maximise", "Next pane; next view behind it; maximise it"),
    ("undo quit", "Undo; quit. Every key, and every term, is listed below"),
)
MOUSE = (
    ("click", "Focus a pane and place its cursor, or pick a page, a view or a key"),
    ("double click", "Adopt an order; elsewhere, maximise the pane"),
    ("wheel", "Scroll, or zoom a plot; with shift, pan it"),
)


def prompt(command: Command, ask: Ask, session: Session) -> Prompt:
    option = OPTIONS[ask.option]

    def accept(typed: str) -> None:
        def edit(spec: Spec, shown: Shown) -> Spec:
            # A period of 1 would conflict with seasonal terms, which go with it.
            plain = spec.varied(seasonal=None, seasonal_diff=None)
            base = plain if (option.name, typed) == ("period", "1") else spec
            return edits.typed(spec, shown, from_keywords({option.name: typed or None}, base))

        session.edit(edit)

    note = f"Such as {ask.example}. A blank gives the default."
    return Prompt(command.summary, note, option.show(option.of(session.spec)), accept)


def palette(keymap: Keymap, workspace: Workspace) -> Picker:
    """Offer every command, and every view by its name."""
    choices = [
        Choice(command.name, command.summary, group.split()[0], keymap.label(command.name))
        for group, commands in GROUPS.items()
        for command in commands
    ]
    choices += [
        Choice(view, f"Show {page.name} › {pages.VIEWS[view].label}", "Pane")
        for number, page in pages.PAGES.items()
        for view in workspace.offered(number)
    ]
    return Picker("Commands", choices)


def help_on(keymap: Keymap, workspace: Workspace) -> Reader:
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
    return Reader(title, sections, workspace.appearance.style("accent", bold=True))


def advice_list(pieces: Sequence[Advice], keymap: Keymap, workspace: Workspace) -> Reader:
    entries = [
        (
            keys_for(piece, keymap),
            f"{piece.finding}{f': {piece.remedy.action}' if piece.remedy else ''}.",
        )
        for piece in pieces
    ]
    return Reader("Advice", {"": entries}, workspace.appearance.style("accent", bold=True))
