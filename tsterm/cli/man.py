"""`tsterm man`: the manual page, made from the same parsers as `--help`."""

import argparse
import sys
from collections.abc import Sequence

from tsterm import __version__
from tsterm.cli.arguments import OWN_COMMANDS, SOURCE, new_parser, whole_parser
from tsterm.spec.arguments import Parser

_INSTALL = """\
examples:
  tsterm man | man -l -                          read it
  tsterm man > ~/.local/share/man/man1/tsterm.1  install it"""


def make_parser() -> Parser:
    return new_parser("tsterm man", OWN_COMMANDS["man"], _INSTALL)


def run(words: Sequence[str]) -> int:
    make_parser().parse_args(words)
    from argparse_manpage.manpage import Manpage

    whole, commands = whole_parser()
    shared = {(action.dest, action.help) for action in whole._actions}
    for action in (action for command in commands for action in command._actions):
        if (action.dest, action.help) in shared or action.help == SOURCE:
            action.help = argparse.SUPPRESS  # It is described once, at the top.
    whole.description = f"{whole.description} A SOURCE is {SOURCE}."
    page = Manpage(whole, format="single-commands-section")
    page.description = "explore, forecast and watch time series in the terminal"
    page.source, page.manual = f"tsterm {__version__}", "User Commands"
    page.add_section("synopsis", "=", (whole.usage or "").replace("\n       ", "\n.br\n"))
    sys.stdout.write(str(page))
    return 0
