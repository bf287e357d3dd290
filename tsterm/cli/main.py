"""From the words after `tsterm` to an exit code. Nothing heavy is imported until it is needed."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from tsterm.cli.arguments import OWN_COMMANDS, name_the_form, opening_parser, report_parser, spec_of
from tsterm.errors import TstermError, UsageError
from tsterm.views.catalog import REPORTS
from tsterm.wording import printable


def run(words: Sequence[str]) -> int:
    """Return 0; 1 for data or a model that cannot be used; 2 for usage."""
    # Filtering would not do: statsmodels turns its own warnings back on when it is imported.
    warnings.showwarning = lambda *_, **__: None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return _guarded(list(words))
    finally:
        if "--debug" in words:
            from tsterm import faults

            print(*faults.traces, sep="\n", end="", file=sys.stderr)


def _guarded(words: list[str]) -> int:
    try:
        code = _dispatch(words)
        sys.stdout.flush()
    except TstermError as refusal:
        return _fail(str(refusal), 2 if isinstance(refusal, UsageError) else 1)
    except MemoryError:
        return _fail("There is not enough memory. Use --start or --resample to load less.", 1)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python flushes once more on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        if error.errno == errno.EBADF and sys.__stdout__ is None:
            return _fail("Standard output is closed. Write to a file with -o.", 1)
        return _fail(f"The system refused: {error.strerror or error}.", 1)
    except Exception as fault:
        from tsterm import faults

        return _fail(faults.report(fault), 1)
    return code


def _fail(message: str, code: int) -> int:
    print(f"tsterm: {printable(message)}", file=sys.stderr)
    return code


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["help"] and not os.path.lexists("help"):
        words = [*words[1:], "--help"]
    command, rest = words[0] if words else "", words[1:]
    if command in OWN_COMMANDS:
        return int(import_module(f"tsterm.cli.{command}").run(rest))
    if command in REPORTS:
        given = report_parser(command).parse_args(rest)
        name_the_form(given)
        spec = spec_of(given, given.source)
        from tsterm.cli.printing import print_report

        print_report(REPORTS[command].views, spec, given)
        return 0
    given = opening_parser().parse_args(words)
    name_the_form(given)
    from tsterm.cli.opening import open_sources

    return open_sources(given)
