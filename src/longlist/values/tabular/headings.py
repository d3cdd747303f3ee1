"""Which field a column's heading names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

_SIGN_WORDS = {
    "%": ("percent", "pct", "percentage"),
    "#": ("number", "no", "num", "count"),
    "$": ("usd", "dollars", "amount"),
    "€": ("eur", "amount"),
    "£": ("gbp", "amount"),
    "&": ("and",),
}
_UNIT = re.compile(r"\s*(\([^()]*\)|\[[^\[\]\d]*\])$")


class Headings:
    """The fields that a table may have, by dotted name. `titles` has the other wordings of each.

    A heading names the field that it spells most closely: letter for letter; then but for case, spaces and
    punctuation; then with a sign as a word (`Gain %` is `gain_pct`); then without its signs or its unit. A
    spelling that fits two fields equally names neither. It takes `enough` names to make a row of headings.
    """

    def __init__(
        self, names: Iterable[str], titles: Mapping[str, Iterable[str]] | None = None, *, enough: int = 2
    ) -> None:
        self.names = tuple(dict.fromkeys(names))
        self.enough = min(enough, len(self.names))
        own = [(name, name) for name in self.names]
        other = [(title, name) for name in self.names for title in (titles or {}).get(name, ())]
        self._indexes = [
            (spell, _index(wordings, spell))
            for spell in (_exact, _signed, _plain)
            for wordings in (own, other)
        ]

    def name(self, heading: object) -> str | None:
        """The field that a heading names, also as an item of a list: `claimants.0` or `claimants[0]`."""
        found = self._closest(heading)
        return found[1] if found else None

    def row(self, headings: Iterable[object]) -> list[str | None]:
        """The field of each heading. Of two that fit one field the closer has it; equals both keep it."""
        found = [self._closest(heading) for heading in headings]
        best = {name: distance for distance, name in sorted(filter(None, found), reverse=True)}
        return [one[1] if one and best[one[1]] == one[0] else None for one in found]

    def _closest(self, heading: object) -> tuple[int, str] | None:
        text = str(heading).strip()
        steps = re.sub(r"\[(\d+)\]", r".\1", text).split(".")
        words = [step for step in steps if not step.isdecimal()]
        found = self._spelled(text) if text else None
        if found or not 0 < len(words) < len(steps):
            return found
        found = self._spelled(".".join(words))
        if not found or found[1].count(".") + 1 != len(words):
            return None
        parts = iter(found[1].split("."))
        return found[0], ".".join(step if step.isdecimal() else next(parts) for step in steps)

    def _spelled(self, text: str) -> tuple[int, str] | None:
        """The field, after its distance from the heading: 0 with the same signs, 1 with words, 2 with neither."""
        worded = [
            text.replace(sign, word) for sign in _SIGN_WORDS if sign in text for word in _SIGN_WORDS[sign]
        ]
        signed, plain = self._indexes[:4], self._indexes[4:]
        attempts = (([text], signed), (worded, signed), ([text, _UNIT.sub("", text[:200])], plain))
        for distance, (wordings, indexes) in enumerate(attempts):
            for wording in wordings:
                for spell, index in indexes:
                    fits = index.get(spell(wording), {})
                    if len(fits) == 1 and not _clash(text, *fits.values()):
                        return distance, next(iter(fits))
        return None


def _index(wordings: list[tuple[str, str]], spell: Callable[[str], str]) -> dict[str, dict[str, str]]:
    """By spelling, the fields that have it, each with its wording."""
    index: dict[str, dict[str, str]] = defaultdict(dict)
    for wording, name in wordings:
        if spelling := spell(wording):
            index[spelling][name] = wording
    return index


def _exact(text: str) -> str:
    return text.strip()


def _signed(text: str) -> str:
    """Where a sign stands does not matter: `% Gain` is `Gain (%)`."""
    return _plain(text) + "".join(sorted(_signs(text)))


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def _signs(text: str) -> set[str]:
    return {char for char in text if char in "%#" or unicodedata.category(char) == "Sc"}


def _clash(heading: str, wording: str) -> bool:
    """Whether both have signs, and other ones."""
    ours, theirs = _signs(heading), _signs(wording)
    return bool(ours and theirs and ours != theirs)
