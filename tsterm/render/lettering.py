"""Text in ASCII, for a terminal that has nothing else."""

import re
import unicodedata

_LOOKALIKES = str.maketrans(
    "·•●○◆×−–—─━╌│┊┤└┬┼╭╮╰╯▸▶◂◀★’‘“”█░▒",
    "-**o*x------|:++++++++>><<*''\"\"#.:",
)
_SPELLINGS = {
    "✓": "ok", "✗": "x", "…": "...", "±": "+/-", "≤": "<=", "≥": ">=", "≈": "~", "≠": "!=",
    "→": "->", "←": "<-", "↑": "^", "↓": "v", "▲": "^", "▼": "v", "√": "sqrt", "∞": "inf",
    "∇": "D", "Δ": "d", "ε": "e", "⁄": "/", "⚠": "!", "°": " deg", "€": "EUR", "£": "GBP",
    "ß": "ss",
}  # fmt: skip
_POWERS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")


def to_ascii(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKD", _POWERS.sub(r"^\g<0>", text))
    return "".join(map(_spell, text.translate(_LOOKALIKES)))


def _spell(letter: str) -> str:
    if letter.isascii() or letter in _SPELLINGS:
        return _SPELLINGS.get(letter, letter)
    name = unicodedata.name(letter, "")
    if name.startswith("GREEK"):
        word = name.split()[-1].replace("LAMDA", "LAMBDA")
        return word.title() if letter.isupper() else word.lower()
    return "" if unicodedata.combining(letter) else "?"
