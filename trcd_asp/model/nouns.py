"""The names of items and attributes as English words. A name that is no plain word stays as it is."""

import re

from trcd_asp.model.paths import quote
from trcd_asp.model.schema import Item

_WORDS = re.compile(r"[A-Za-z][a-z]{2,}(?:(?:[ _][A-Za-z]|[A-Z])[a-z]+)*")
_PLURALS = {"person": "people", "child": "children", "series": "series", "species": "species"}
_SINGULARS = {many: one for one, many in _PLURALS.items()}
_ENDS_PLURAL = re.compile(r"(?<![sui])s$")


def attribute_words(name: str) -> str:
    """`home_runs` is `home runs`, and `x_1` stays."""
    words = name.split("_")
    return " ".join(words) if all(map(str.isalpha, words)) and max(map(len, words)) > 2 else printable(name)


def noun(item: Item, many: bool = False) -> str:
    """What one instance is called, or several. A relationship such as `Takes` may be a verb."""
    if not _WORDS.fullmatch(item.name) or (item.participants and _ENDS_PLURAL.search(item.name)):
        return printable(item.name) + (" rows" if many else " row" * bool(item.participants))
    *others, last = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", item.name).lower().split()
    return " ".join([*others, _plural(_singular(last)) if many else _singular(last)])


def one(unit: str) -> str:
    """`dollars` is `dollar`. An abbreviation such as `mbps`, or a phrase, stays."""
    return _singular(unit) if re.fullmatch("[a-z]*[aeiouy][a-z]{2,}|[a-z]{2,}[aeiouy]s", unit) else unit


def printable(name: str) -> str:
    """The name, with escapes if it holds a control character."""
    return name if name.isprintable() else quote(name)


def _singular(word: str) -> str:
    if word in _SINGULARS or not _ENDS_PLURAL.search(word):
        return _SINGULARS.get(word, word)
    return re.sub(r"(?:(?<=ss|ch|sh)es|(?<=x)es|s)$", "", re.sub(r"(?<=[^aeiouvk])ies$", "y", word))


def _plural(word: str) -> str:
    if word in _PLURALS:
        return _PLURALS[word]
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
