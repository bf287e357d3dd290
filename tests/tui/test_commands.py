"""The table of commands, and all that is held to it."""

from pathlib import Path

import pytest
from textual import actions

from tests.tui.driving import dashboard, run_async, until, using
from tsterm.render.appearance import Appearance
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import OPTIONS, Spec
from tsterm.tui.app import Dashboard
from tsterm.tui.commands import COMMANDS, GROUPS, OPTION_COMMANDS, Ask
from tsterm.tui.dialogs import menus
from tsterm.tui.dialogs.glossary import TERMS
from tsterm.tui.dialogs.picker import matching
from tsterm.tui.handlers import Handlers
from tsterm.tui.keymap import Keymap
from tsterm.tui.screen import footer, pages
from tsterm.tui.state.preferences import Preferences
from tsterm.tui.state.workspace import Workspace

MANUAL = Path(__file__).parents[2] / "docs" / "keys.md"


def table(commands):
    rows = ["| Keys | Command | Name in settings |", "|---|---|---|"]
    for command in commands:
        keys = " ".join(f"`{key}`".replace("|", "\\|") for key in command.keys.split())
        rows.append(f"| {keys} | {command.summary} | `{command.name}` |")
    return "\n".join(rows)


def test_the_manual_lists_exactly_the_commands():
    sections = [f"### {group}\n\n{table(commands)}\n" for group, commands in GROUPS.items()]
    assert MANUAL.read_text().partition("## Commands\n\n")[2] == "\n".join(sections)


def test_no_name_or_key_is_used_twice():
    commands = [command for group in (*GROUPS.values(), OPTION_COMMANDS) for command in group]
    keys = [key for command in commands for key in command.keys.split()]
    assert len(commands) == len(COMMANDS) and len(keys) == len(set(keys))
    assert not Keymap({command.name: command.keys for command in commands}).mistakes


def test_every_option_has_a_command():
    asked = {c.does.option for c in COMMANDS.values() if isinstance(c.does, Ask)}
    assert set(OPTIONS) <= asked | set(COMMANDS)


def test_every_action_exists():
    for command in COMMANDS.values():
        if isinstance(command.does, str):
            owner, name, _ = actions.parse(command.does)
            assert hasattr({"": Handlers, "workspace": Workspace, "app": Dashboard}[owner], name)


def test_hints_and_help_name_only_real_commands_and_terms():
    hints = [*footer.ALWAYS, *menus.FIRST_STEPS]
    hints += [hint for page in pages.PAGES.values() for hint in page.footer]
    assert {name for names, _ in hints for name in names.split()} <= set(COMMANDS)
    terms = {term for view in pages.VIEWS.values() for term in view.terms.split("; ") if term}
    assert terms == set(TERMS)
    assert set(menus.USERS_WORDS) <= {*COMMANDS, *pages.VIEWS}


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        *[("log", "log"), ("horizon", "horizon"), ("log axis", "log_axis"), ("thr", "threshold")],
        *[("holiday", "holidays"), ("alert", "threshold"), ("total", "total"), ("save", "export")],
        ("forecast", "forecast.plot"),
    ],
)
def test_the_palette_puts_the_likeliest_command_first(typed, first):
    choices = menus.palette_choices(Keymap({}), Workspace(Appearance()))
    assert matching(choices, typed)[0].name == first


@run_async
async def test_a_new_binding_replaces_the_old_one_and_takes_its_key():
    keymap = Keymap({"raise_p": "l ctrl+k ,", "max_p": ".", "quit": "x ctrl+x"})
    app = dashboard("sample:nile --order 0,0,0", preferences=Preferences(keymap=keymap))
    async with using(app, (80, 24)) as user:
        await user.press("l", "ctrl+k", ",", "p", "alt+l", "shift+p", ".", "2", "enter")
        assert user.spec == Spec.of(DataSpec("sample:nile"), order=(2, 0, 0), max_p=2)
        await user.press("?", "x", "ctrl+q")
        assert app.is_running and "First steps" in user.text
        user.send("ctrl+x")
        await until(lambda: app.return_code == 0)


@pytest.mark.parametrize(
    ("bindings", "named"),
    [
        ({"rase_p": "j"}, "rase_p"),
        ({"raise_p": "control-j"}, "control-j"),
        ({"raise_p": "ctrl+i"}, "as tab"),
        ({"log": "j", "raise_p": "j"}, "already given to log"),
        ({"quit": ""}, "no key"),
    ],
)
def test_a_bad_binding_is_named_and_the_default_stays(bindings, named):
    keymap = Keymap(bindings)
    assert named in " ".join(keymap.mistakes)
    assert (keymap.label("raise_p"), keymap.label("quit")) == ("p", "^q")
