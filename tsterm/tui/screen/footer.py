"""The lines at the bottom: a notice, the progress or the best advice; and the keys."""

from collections.abc import Sequence
from functools import lru_cache

from tsterm.analysis.advice.piece import Advice
from tsterm.render.appearance import Appearance
from tsterm.render.prose import wrap
from tsterm.tui.jobs.results import STATUS_JOBS
from tsterm.tui.keymap import Keymap
from tsterm.tui.screen.spans import Span, Spans, joined, length, spread
from tsterm.tui.state.session import Session
from tsterm.views.shapes import Sentence

Hint = tuple[str, str]
"""The commands whose keys are shown, separated by spaces, and a word for them."""

ALWAYS = (("options", "options"), ("help", "help"), ("quit", "quit"))
COMPILING = "Compiling the kernel, on this first launch only. The keys work meanwhile."
NOTICE_LINES = 4
BAR = 20


def notice(said: Sentence, width: int, appearance: Appearance) -> list[Spans]:
    """A long notice wraps, and covers the foot of the panes until the next key."""
    lines = list(wrap(appearance.text(said.text), width - 2))
    lines[NOTICE_LINES - 1 :] = filter(None, [" ".join(lines[NOTICE_LINES - 1 :])])
    return [spread([Span(f" {line}", said.tone)], [], width, appearance) for line in lines]


def activity(session: Session, keymap: Keymap, slow: bool, appearance: Appearance) -> Spans:
    """Say what is being waited for. Work that has not turned out `slow` goes unmentioned."""
    cancel = Span(f"  {keymap.label('cancel')} cancels", "muted", click="cancel")
    if session.loading:
        return [Span(f" Loading {session.loading.location}…", "accent"), cancel]
    if session.compiling:
        return [Span(f" {COMPILING}", "accent")]
    if session.cancelled:
        return [Span(f" Cancelled: press {keymap.label('reload')} to carry on.", "warn")]
    job = session.working
    if not (slow and job and (progress := job.progress)) or job.name in STATUS_JOBS:
        return []
    task, done, total = progress
    filled = min(BAR * done // max(total, 1), BAR)
    return [
        Span(f" {task[:1].upper()}{task[1:]} ", "accent"),
        Span(("#" if appearance.ascii else "━") * filled, "accent"),
        Span("─" * (BAR - filled), "border"),
        Span(f" {done:,} of {total:,}", "muted"),
        cancel,
    ]


def keys_for(piece: Advice, keymap: Keymap) -> str:
    """Return what to press to follow a piece of advice, under the user's own bindings."""
    labels = [keymap.label(name) for name in piece.remedy.commands] if piece.remedy else []
    return " then ".join(labels) if all(labels) else keymap.label("take_advice")


def advice(
    pieces: Sequence[Advice], keymap: Keymap, stale: bool, width: int, appearance: Appearance
) -> Spans:
    """Give the best piece. When cramped, its evidence goes before its remedy does."""
    if not pieces:
        return (
            [] if stale else [Span(" No advice: no check suggests a change to the model.", "muted")]
        )
    best = pieces[0]
    ink = "muted" if stale else "warn" if best.alarm else "plain"
    remedy = [Span(".", ink)]
    if best.remedy:
        key = Span(keys_for(best, keymap), "muted" if stale else "accent", bold=True)
        remedy = [Span(": press ", ink), key, Span(f" to {best.remedy.action}.", ink)]
    room = width - length(remedy, appearance) - 1
    finding = [Span(f" {best.finding}", ink)]
    if length(finding, appearance) > room:
        first, *rest = wrap(appearance.text(best.cause), max(room - 1, 2))
        if rest:
            first = wrap(first, max(room - 1 - len(appearance.text("…")), 2))[0].rstrip(",;:") + "…"
        finding = [Span(f" {first}", ink)]
    line = [span._replace(click="take_advice") for span in (*finding, *remedy)]
    more = _hint(("advice", f"{len(pieces) - 1} more "), keymap) if pieces[1:] else []
    return spread(line, more if length(line + more, appearance) < width else [], width, appearance)


@lru_cache(maxsize=8)
def hints(wanted: tuple[Hint, ...], keymap: Keymap, width: int, appearance: Appearance) -> Spans:
    """Show as many of the hints as fit, from the first."""
    always = ALWAYS if width < 110 else (("palette", "commands"), *ALWAYS)
    right = [*joined(_hint(hint, keymap) for hint in always), Span(" ")]
    left = [Span(" ")]
    for spans in filter(None, (_hint(hint, keymap) for hint in wanted)):
        if length(left + spans + right, appearance) + 2 <= width:
            left += [*spans, Span("  ")]
    return spread(left, right, width, appearance)


def _hint(hint: Hint, keymap: Keymap) -> Spans:
    names = [name for name in hint[0].split() if keymap.label(name)]
    keys = ([Span(keymap.label(name), "accent", True, click=name)] for name in names)
    return [*joined(keys, "/"), Span(f" {hint[1]}", "muted", click=names[0])] if names else []
