"""Plausible text for a field, from its format, name and description. `drawing` keeps what the schema allows."""

import re
import unicodedata
import uuid
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from random import Random
from string import ascii_letters, ascii_uppercase, digits
from typing import Any

from rstr.xeger import Xeger

from longlist.fixtures.domain import parties, states, vehicles
from longlist.fixtures.domain.wordlists import listed
from longlist.generator.family.source import Source
from longlist.schemas.inventing.scenes import Scene
from longlist.schemas.nodes import Schema, words
from longlist.support import limits
from longlist.support.errors import Error
from longlist.values.dates import write_date

Maker = Callable[[Scene], Any]

IDENTIFIER = r"\b(id|uuid|guid|no|nr|num|number|code|ref|reference|sku|key|serial|vin|barcode|identifier)$"

_COMPANY = (
    "company|vendor|supplier|merchant|employer|carrier|insurer|business|organi[sz]ation|payee|bank|store"
)
_COMPANY += "|manufacturer|seller|shipper|consignee|provider|issuer|brand|payer|insured|counterparty|security"
_PERSON = "person|customer|client|patient|employee|driver|contact|owner|author|claimant|manager|buyer|member"
_PERSON += "|student|tenant|user|holder|recipient|physician|adjuster|agent|passenger|guest|by$"
_PRODUCT = "product|item|part|article|material|goods|service|equipment|line"
_GOODS = (
    ("Steel", "Brass", "Nylon", "Aluminum", "Galvanized", "Heavy-duty", "Compact", "Insulated", "Coated"),
    listed("hinge, bracket, valve, coupling, cable tray, caster, hose clamp, shelf, filter, panel"),
    ("", "", "", ", 12 mm", ", 3/4 in", ", black", ", box of 50", ", left-hand", ", type B", ", 6 ft"),
)
_REMARKS = (
    ("Delivery", "Payment", "Paperwork", "Inspection", "Renewal", "Adjustment", "Request", "Replacement"),
    listed("confirmed, delayed, approved, reviewed, put on hold, completed, queried, received"),
    (" by phone", " at the branch", " after a second notice", " on site", " by the account team", ""),
)
_UNSUPPORTED = ("regex", "json-pointer", "relative-json-pointer", "uri-template", "binary", "byte", "base64")
_DATE_FORMS = listed("""
    YYYY-MM-DD, MM/DD/YYYY, DD/MM/YYYY, DD.MM.YYYY, MM-DD-YYYY, DD-MM-YYYY, YYYY/MM/DD, YYYYMMDD, MM/DD/YY
    DD-MMM-YYYY, MM/YYYY, YYYY-MM
""")


def _one_of(options: str) -> Maker:
    return lambda scene: scene.source.choice(options.split("|"))


def _phrase(parts: Sequence[Sequence[str]]) -> Maker:
    """Two words and an ending, which brings its own space or comma."""
    return lambda scene: "{} {}{}".format(*(scene.source.choice(part) for part in parts))


def _masked(mask: str) -> Maker:
    """# is any digit, and % any but zero."""
    least = {"#": 0, "%": 1}
    return lambda scene: re.sub("[#%]", lambda sign: str(scene.source.randint(least[sign[0]], 9)), mask)


def _handle(scene: Scene) -> str:
    name = unicodedata.normalize("NFKD", f"{scene.person.given}.{scene.person.family}").lower()
    return re.sub("[^a-z.]", "", name)


def _host(scene: Scene) -> str:
    return f"{scene.source.fake.domain_word()}.example.com"


def _url(scene: Scene) -> str:
    return f"https://example.com/{scene.source.fake.word()}/{scene.source.randint(100, 99999)}"


def _email(scene: Scene) -> str:
    return f"{_handle(scene)}@example.{scene.source.choice(('com', 'net', 'org'))}"


def _time(scene: Scene) -> str:
    return f"{scene.source.randint(6, 20):02}:{scene.source.randrange(60):02}:{scene.source.randrange(60):02}"


def _uuid(scene: Scene) -> str:
    return str(uuid.UUID(int=scene.source.getrandbits(128), version=4))


def _phone(form: str) -> Maker:
    return lambda scene: form.format(*re.findall(r"\d+", parties.phone(scene.source, scene.address.state)))


_FORMATS: dict[str, Maker] = {
    **dict.fromkeys(("email", "idn-email"), _email),
    **dict.fromkeys(("uri", "url", "iri", "uri-reference", "iri-reference"), _url),
    **dict.fromkeys(("hostname", "idn-hostname"), _host),
    **dict.fromkeys(("uuid", "uuid4", "guid"), _uuid),
    "time": lambda scene: _time(scene) + "Z",
    "duration": _masked("P%DT%H"),
    "ipv4": lambda scene: f"203.0.113.{scene.source.randint(1, 254)}",
    "ipv6": _masked("2001:db8::%##:%###"),
}

# The first line whose words fit a name gives its makers, in order of preference.
_MEANINGS: tuple[tuple[str, Sequence[Maker]], ...] = (
    ("e ?mail", [_email]),
    (
        "phone|telephone|mobile|fax|tel",
        [_phone(form) for form in ("({}) {}-{}", "{}-{}-{}", "+1{}{}{}", "{}{}{}")],
    ),
    ("url|website|link", [_url]),
    ("uuid|guid", [_uuid]),
    ("ip", [_FORMATS["ipv4"]]),
    ("zip|zipcode|postal|postcode|post code", [lambda scene: scene.address.zip]),
    ("ssn|social security", [_masked("000-##-####")]),
    ("ein|tin|tax id", [_masked("00-#######")]),
    ("vin", [lambda scene: vehicles.vin(scene.source, scene.model, scene.year)]),
    ("iban", [lambda scene: scene.source.fake.iban()]),
    ("currency", [_one_of("USD")]),
    ("country code", [_one_of("US")]),
    ("country", [_one_of("United States"), _one_of("USA"), _one_of("US")]),
    (
        "(state|province|jurisdiction)( code)?$",
        [lambda scene: scene.address.state, lambda scene: states.NAMES[scene.address.state]],
    ),
    ("(account|card) (no|num|number)", [_masked("00########")]),
    (IDENTIFIER, []),
    ("(first|given) name|firstname", [lambda scene: scene.person.given]),
    ("(last|family) name|lastname|surname", [lambda scene: scene.person.family]),
    ("user ?name|login", [_handle]),
    ("city|town|location|origin|destination|branch|warehouse|site", [lambda scene: scene.address.city]),
    ("street|(address|line) (line )?1", [lambda scene: scene.address.street]),
    ("(address|line) (line )?2|suite", [_masked("Suite %#0")]),
    ("address", [lambda scene: scene.address.line, lambda scene: scene.address.street]),
    ("status", [_one_of("Open|Closed|Pending|Approved|On hold")]),
    ("department|division|team", [_one_of("Finance|Operations|Sales|Engineering|Legal|Support|Facilities")]),
    ("region|territory|zone", [_one_of("North|South|East|West|Central")]),
    ("payment method", [_one_of("Card|Check|Wire|Cash|ACH")]),
    (
        "category|type|kind|class|group|tags?|labels?",
        [_one_of("General|Supplies|Travel|Repairs|Freight|Other")],
    ),
    ("uom|units?$|unit of measure", [_one_of("each|box|case|kg|lb|ft|hour")]),
    ("gender|sex", [_one_of("F|M|X")]),
    ("colou?r", [lambda scene: scene.source.fake.safe_color_name()]),
    ("job|occupation|position|role", [lambda scene: scene.source.fake.job()]),
    ("make", [lambda scene: scene.model.make]),
    ("model", [lambda scene: scene.model.name]),
    ("year", [lambda scene: str(scene.year)]),
    ("time", [lambda scene: _time(scene)[:5], _time]),
    ("notes?|comments?|remarks?|memo|reason|summary|details?|message|narrative|text", [_phrase(_REMARKS)]),
    (f"({_PRODUCT}) (description|desc|title)", [_phrase(_GOODS)]),
    ("description|desc|title|subject", [_phrase(_REMARKS)]),
    (f"({_COMPANY})s?", [lambda scene: parties.business_name(scene.source)]),
    (f"({_PERSON})s?", [lambda scene: scene.person.name]),
    (f"({_PRODUCT})s?", [_phrase(_GOODS)]),
    ("names?", [lambda scene: scene.person.name]),
)


def makers(node: Schema, name: str, owner: str) -> Iterator[Maker]:
    """Ways to make the text, the most plausible first. `owner` names the object that has the field."""
    format, description = node.get("format", ""), node.get("description", "")
    if format in _UNSUPPORTED and "pattern" not in node:
        raise Error(f'the "format" {format} cannot be honoured; add "x-faker" or a "pattern", or remove it')
    if format == "date":
        yield _dated(name, "YYYY-MM-DD")
    elif format == "date-time":
        yield lambda scene: f"{_dated(name, 'YYYY-MM-DD')(scene)}T{_time(scene)}Z"
    elif format in _FORMATS:
        yield _FORMATS[format]
    else:
        examples = [one for one in node.get("examples", ()) if isinstance(one, str) and one.strip()]
        stated = [form for form in _DATE_FORMS if re.search(rf"\b{form}\b(?![-/])", description.upper())]
        if stated or re.search(r"\b(date|dob|birthday|timestamp)\b|\b(at|on)$", words(name)):
            yield from (_dated(name, form) for form in (*stated, *_DATE_FORMS))
        elif any(re.search(r"\d", one) for one in examples):
            yield lambda scene: _masked(re.sub(r"\d", "#", scene.source.choice(examples)))(scene)
        elif len(examples) > 2:
            yield lambda scene: scene.source.choice(examples)
        yield from _meant(name, owner, f"{format} {node.get('title', '')} {description}")
        if "pattern" in node:
            yield from (_dated(name, form) for form in _DATE_FORMS[:2] if re.search("[-/]", node["pattern"]))
        else:
            yield lambda scene: " ".join(scene.source.fake.words(2)).capitalize()
            yield _filler(node)
    if "pattern" in node:
        yield from (_matching(node["pattern"], most) for most in (6, node.get("minLength", 0) + 12, 2, 100))


def _meant(name: str, owner: str, description: str) -> Iterator[Maker]:
    own = words(name)
    # A bare "name" or "description" says too little: what is it of?
    texts = [words(description), f"{words(owner)} {own}"] if own in ("name", "description") else [own]
    if own == "description":
        texts = [re.sub(r"s\b", "", texts[1])]
    for text in (*texts, words(description)):
        for pattern, found in _MEANINGS[: -1 if own == "name" and text == texts[0] else None]:
            if re.search(rf"\b(?:{pattern})\b", text):
                initials = "".join(word[0] for word in own.split()[:-1] if word.isascii())
                prefix = (initials if len(initials) > 1 else re.sub("[^a-z]", "", own)[:3]).upper() or "N"
                yield from found or (_masked(f"{prefix}-%#####"), _masked("%######"), _masked("%###"))
                return


def _dated(name: str, form: str) -> Maker:
    own = words(name)

    def day(scene: Scene) -> date:
        if re.search(r"birth|\b(dob|born)\b", own):
            return scene.start - timedelta(scene.source.randint(19 * 365, 70 * 365))
        if re.search(r"\b(due|end|to|until|expir|clos|deliver|paid|updat|modif|terminat|discharg)", own):
            return scene.day + timedelta(scene.source.randint(5, 60))
        return scene.day + timedelta(scene.source.randint(0, 4))

    return lambda scene: write_date(day(scene), form)


def _filler(node: Schema) -> Maker:
    """Words of any length, or a code where there is little room."""
    least = max(1, node.get("minLength", 1))
    most = max(least, min(node.get("maxLength", least + 40), least + 40))

    def make(scene: Scene) -> str:
        length = scene.source.randint(least, most)
        if most <= 12:
            return "".join(scene.source.choices(ascii_uppercase, k=length))
        return " ".join(scene.source.fake.words(length // 2 + 1)).capitalize()[: length - 1] + "."

    return make


class _Legible(Random):
    """Chooses letters and digits where a pattern allows them. rstr offers some characters in set order."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.getrandbits(64))
        self._repeats = 0

    def randint(self, a: int, b: int) -> int:
        """How often a part is repeated. Nested repeats multiply, so their sum is limited."""
        self._repeats += (count := super().randint(a, b))
        if self._repeats > 2 * limits.TEXT_LENGTH:
            raise ValueError("too many repeats")
        return count

    def choice(self, seq: Any) -> Any:
        if all(isinstance(one, str) for one in seq):
            plain = [one for one in seq if one in ascii_letters or one in digits]
            seq = sorted(plain or [one for one in seq if one.isascii() and one.isprintable()] or seq)
        return super().choice(seq)


def _matching(pattern: str, most: int) -> Maker:
    """`most` limits open repeats."""
    pattern = re.sub(
        r"(?<!\\)\(\?=[^()]*\)", "", pattern
    )  # rstr would write a lookahead out; validation sees to it.

    def make(scene: Scene) -> str:
        writer = Xeger(_Legible(scene.source), star_plus_limit=most)
        try:
            return writer.xeger(pattern)
        except (LookupError, ValueError):  # a construct that rstr lacks, or a repeat longer than `most`
            return ""

    return make
