"""`tsterm completion`: a script that completes commands, options and their words in a shell."""

import sys
from collections.abc import Sequence

from tsterm.cli.arguments import OWN_COMMANDS, new_parser, whole_parser
from tsterm.spec.arguments import Parser
from tsterm.spec.spec import OPTIONS

_INSTALL = """\
to install it:
  tsterm completion bash > ~/.local/share/bash-completion/completions/tsterm
  tsterm completion zsh > ~/.zfunc/_tsterm        with ~/.zfunc in $fpath
  tsterm completion fish > ~/.config/fish/completions/tsterm.fish"""
_FILES = ("source", "sources", "output", "forecast")


def make_parser() -> Parser:
    parser = new_parser("tsterm completion SHELL", OWN_COMMANDS["completion"], _INSTALL)
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell")
    return parser


def run(words: Sequence[str]) -> int:
    shell = make_parser().parse_args(words).shell
    import shtab

    whole, commands = whole_parser()
    for action in (action for each in (whole, *commands) for action in each._actions):
        option = OPTIONS.get(action.dest)
        if option and option.notation and option.notation.choices:
            action.choices = option.notation.choices
        elif action.dest in _FILES:
            vars(action)["complete"] = shtab.FILE
    sys.stdout.write(_with_first_word(shtab.complete(whole, shell), shell))
    return 0


def _with_first_word(script: str, shell: str) -> str:
    """Let the first word be a command or a file, which argparse has no way to say."""
    if shell == "bash":
        return f"{script}\n_shtab_tsterm_pos_0_COMPGEN=_shtab_compgen_files\n"
    if shell == "fish":
        return f"{script}\ncomplete -c tsterm -n __fish_is_first_token --force-files\n"
    return script.replace(": :_shtab_tsterm_commands", ": :{_shtab_tsterm_commands; _files}")
