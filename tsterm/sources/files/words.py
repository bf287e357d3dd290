"""The words that tables use for months, columns and missing values, in common languages."""

import re
import unicodedata
from functools import lru_cache

_MONTH_NAMES = (
    "january januar janner jaen janvier enero gennaio janeiro januari styczen ocak январь",
    "february februar fevrier febrero febbraio fevereiro februari luty subat февраль",
    "march marz maerz mrz mars marzo marco maart mrt marts marzec mart март",
    "april avril abril aprile kwiecien nisan апрель",
    "may mai mayo maggio maio mei maj mayis маи мая",
    "june juni juin junio giugno junho czerwiec haziran июнь",
    "july juli juillet julio luglio julho lipiec temmuz июль",
    "august aout agosto augustus augusti sierpien agustos август",
    "september septembre septiembre settembre setembro wrzesien eylul сентябрь",
    "october oktober octobre octubre ottobre outubro pazdziernik ekim октябрь",
    "november novembre noviembre novembro listopad kasim ноябрь",
    "december dezember decembre diciembre dicembre dezembro grudzien aralik desember декабрь",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, 5, len(name))
    if name[:length] != "jui"
} | {"djfmamjjasondj"[month - 1 : month + 2]: month for month in range(1, 13)}
"""A running season such as DJF stands for its middle month."""

MISSING = frozenset(
    ("", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "null", "\\n", "none", "nil", "<na>")
) | {"nd", "n.d.", "n/d", "nc", "missing", "no data", "undefined", "(na)", "x", "m", "#n/a", "#nv"}
"""In lower case. A cell of punctuation alone, such as `..` or `***`, is missing too."""

PARTS = {
    "year": re.compile(r"year|yr|yy|yyyy|jahr|annee|ann?o|jaar|calendar year|年"),
    "quarter": re.compile(r"quarter|qtr|quartal|trimestre|q"),
    "month": re.compile(r"month|mo|mon|mm|mn|mnth|monat|mois|mes|mese|maand|period|月"),
    "week": re.compile(r"week|wk|kw|week number|weekofyear|woche|semaine|semana"),
    "day of year": re.compile(r"doy|yday|day of year|dayofyear|julian day"),
    "day": re.compile(r"day|dd|dy|da|day of month|tag|jour|dia|giorno|dag|日"),
    "hour": re.compile(r"hour|hr|hh|he|hour ending|stunde|heure|hora|ora|uur"),
    "minute": re.compile(r"minute|min|mm|mn|mi"),
    "second": re.compile(r"second|sec|ss"),
}
"""Names of the columns that hold one part of a date, coarsest first. Matched whole."""

TIME = re.compile(
    r"\b(dates?|time|datetime|timestamps?|datum|fecha|zeit|zeitraum|period[eo]?|perioden|epoch"
    r"|unix|yyyymm(dd)?|yearmonth|ym|dteday)\b|日期|日付|时间|дата"
    r"|^(ds|dt|ts|t|data|years?|yr|yy|yyyy|jahr|annee|ann?o|monat|mois|mes|months?|quarter|week|day)$"
    r"|^(fiscal|calendar|decimal) year$|^(time period|ref date|date time)$"
)
ROW_NUMBER = re.compile(r"|index|idx|row|rows|rownames|no|nr|obs|instant|step|unnamed.*|.* n[or]")
IDENTIFIER = re.compile(
    r"\b(id|code|key|sku|zip|fips|rank|ticker|symbol)$"
    r"|^(series|store|item|dept|station|stn|site|sensor|product|staid|souid)( nbr| no| number)?$"
)
SERIES_ID = re.compile(r"(unique|series|item) (id|name)|series")
BOOKKEEPING = re.compile(
    r"\b(lat|latitude|lon|long|lng|longitude|elevation|flag|status|quality|qn|decimals"
    r"|coordinate|unit mult|attributes|weekday|day ?of ?week|holiday|season)\b"
)
"""Numeric columns that describe a row and do not measure anything."""
TOTAL = re.compile(r"(grand |sub)?(totals?|totale|sum|summe|gesamt|insgesamt|average|mean)\b.{,12}")

CLOSES = (
    re.compile(
        r"close|close last|close price|closing price|schluss(kurs)?|cloture|cierre|закрытие"
    ),
    re.compile(r"(\d |price )?(close|closing)\b(?! (time|date)).*|fechamento|zamkniecie|chiusura"),
    re.compile(r"(adj|adjusted) close\b.*|adjclose|.*(收盘|終値|종가).*"),
    re.compile(r"(?!prev).* (close|closing)( price)?"),
    re.compile(r"last|last price|px last|settle|dernier|ultimo|zuletzt|letzter|nav"),
)
"""Names of a closing price, the likeliest first. Matched whole."""
VALUES = (
    re.compile(r"y|values?|obs value|target|wert|valeur|valor|valore"),
    re.compile(r"price|kurs|prix|precio|sales|cnt|demand|average|mean"),
    re.compile(r".*\b(value|sales)\b.*"),
)
PRICE_FIELD = re.compile(
    rf"{CLOSES[0].pattern}|(adj|adjusted) ?close|open|high|low|last( price)?|px last|settle|price"
)
"""Names that say which price a column holds, but not of what. Matched whole."""
PERCENT = re.compile(r"%|(?<![a-z])(pct|percent(age)?|prozent)(?![a-z])", re.IGNORECASE)
BAR = re.compile(r"\b(open|high|low|hoch|tief|volume|vol)\b")
"""What stands beside the close in a table of prices."""


def fold(text: str) -> str:
    """Return text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Reduce a name to its words: `<TradeDate>` and `trade_date` both give `trade date`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    return " ".join(re.findall(r"[^\W_]+", fold(spaced)))


def is_missing(cell: str) -> bool:
    """Tell whether a cell is one of the usual ways to write that there is no value."""
    return cell.lower() in MISSING or not any(map(str.isalnum, cell))
