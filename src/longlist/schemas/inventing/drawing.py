"""Inventing records that are valid against a flat schema."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import chain
from typing import Any

from longlist.corpus.document import Record, leaves
from longlist.generator.family.source import Source
from longlist.generator.family.truth import plain
from longlist.schemas import nodes
from longlist.schemas.inventing import numbers, texts
from longlist.schemas.inventing.scenes import Scene
from longlist.schemas.inventing.texts import Maker
from longlist.schemas.loading import Answer
from longlist.schemas.nodes import Names, Schema
from longlist.support.errors import Error, unknown
from longlist.values.text import squeezed

ABSENT = 0.15
_TRIES = 200
_GROUPS = (
    r"\b(department|category|region|warehouse|branch|location|vendor|supplier|site|division|type)( name)?$"
)
_PARTIES = (
    r"\b(bill|ship|origin|destination|from|to|sender|recipient|manager|agent|adjuster|physician|\w+ by)"
)
# These read the clock or give no text, whatever the seed.
_UNSEEDED = (
    r"date|time|past_|future_|^(iso8601|year|month|day_of|am_pm|century|credit_card_(exp|full)|passport_)"
)
_ARITHMETIC = (
    r"quantity|qty|units|hours",
    r"(unit )?(price|rate)|unit cost",
    r"(line |extended |net )?(amount|total)|(total|extended) (price|cost|amount)",
)


@dataclass(frozen=True)
class Roles:
    """Top-level fields: the `key` differs in every record, runs of records share the `group`."""

    key: tuple[str, ...] = ()
    group: str | None = None


def roles_of(record: Schema, owner: str) -> Roles:
    fields = {
        name: field
        for name, field in record.get("properties", {}).items()
        if "." not in name and nodes.kind(field) in ("string", "integer")
    }
    scene = _scene(Source("roles"))

    def variety(name: str) -> int:
        make = _value(fields[name], name, owner, scene, distinct=1000)
        return len({squeezed(str(make(scene.another()))) for _ in range(300)})

    # Three hundred draws with hardly a repeat: there are values enough for a long list.
    named = [name for name in fields if re.search(texts.IDENTIFIER, nodes.words(name))]
    named = [name for name in named if not re.search("phone|zip|post|line|page", nodes.words(name))]
    key = next((name for name in named if variety(name) >= 295), None)
    groups = [name for name in fields if re.search(_GROUPS, nodes.words(name)) and name != key]
    groups += [name for name in fields if "enum" in fields[name] and "currency" not in name.lower()]
    group = next((name for name in groups if variety(name) > 1), None) if len(fields) > 2 else None
    return Roles((key,) if key else (), group)


def roles_at(answer: Answer, path: Names) -> Roles:
    """The roles that `draw_answer` keeps in the list at `path`."""
    return roles_of(nodes.branches(dict(nodes.lists(answer.root))[path])[0]["items"], path[-1])


def draw_answer(answer: Answer, source: Source, count: int) -> Record:
    """A whole answer, whose main list has `count` items over all its parents."""

    def filled(node: Schema, path: Names, source: Source, count: int) -> Record:
        step = answer.path[len(path)]
        here, field = (*path, step), nodes.branches(node["properties"][step])[0]
        beside = {name: one for name, one in node["properties"].items() if name != step}
        found = draw_header({"properties": beside}, source)
        if here == answer.path:
            found[step] = draw(answer.record, step, roles_at(answer, here), source, count, unique=False)
        elif "items" in field:
            parents = max(1, round(count**0.5 / 2))
            found[step] = [
                filled(nodes.branches(field["items"])[0], here, source.stream(n), (count + n) // parents)
                for n in range(parents)
            ]
        else:
            found[step] = filled(field, here, source.stream(step), count)
        return {name: found[name] for name in node["properties"]}

    return filled(answer.root, (), source, count)


def draw(
    record: Schema, owner: str, roles: Roles, source: Source, count: int, *, unique: bool
) -> list[Record]:
    """`unique` forbids equal records."""
    scene = _scene(source)
    special: dict[str, Maker] = {}
    for name in roles.key:
        special[name] = _unrepeated(
            _value(record["properties"][name], name, owner, scene, distinct=count), name
        )
    if roles.group:
        one = _value(record["properties"][roles.group], roles.group, owner, scene)
        pool = list(dict.fromkeys(one(scene.another()) for _ in range(40 + count // 20)))[: 3 + count // 40]
        special[roles.group] = lambda scene: scene.source.choice(pool)
    make = (
        _object(record, owner, scene, special) if "properties" in record else _value(record, "", owner, scene)
    )
    make = _such_that(make, lambda value: next(leaves(value), None), "a record needs a value to print")
    make = _unrepeated(make, "the record") if unique else make
    records = [make(scene.another()) for _ in range(count)]
    dates = [name for name, field in nodes.properties(record).items() if field.get("format") == "date"]
    order = [*([roles.group] if roles.group else []), *dates[:1]]
    return sorted(records, key=lambda record: [str(record.get(name) or "~") for name in order])


def draw_header(header: Schema, source: Source) -> Record:
    """Values for the fields that stand beside the list."""
    scene = _scene(source, "header")
    closing = Scene(scene.source, scene.start, scene.start + timedelta(190))
    return {
        name: _value(field, name, "", scene)(closing.of(_party(name, field)))
        for name, field in header.get("properties", {}).items()
    }


def _scene(source: Source, purpose: str = "records") -> Scene:
    period = source.stream("period")
    return Scene(source.stream(purpose), date(period.randint(2023, 2025), period.randint(1, 12), 1))


def _value(node: Schema, name: str, owner: str, trial: Scene, *, distinct: int = 0) -> Maker:
    """A maker of values that are not null. `trial` serves choices that hold for the whole document."""
    notes = {key: node[key] for key in ("description", "examples", "x-faker") if key in node}
    options = [{**one, **notes} for one in nodes.branches(node)]
    if len(options) > 1:
        # A page cannot show whether 12 is text or a number, so only objects take turns.
        objects = all(nodes.kind(one) == "object" for one in options)
        each = [
            _value(one, name, owner, trial, distinct=distinct) for one in options[: None if objects else 1]
        ]
        return _such_that(
            lambda scene: scene.source.choice(each)(scene),
            nodes.validator(node).is_valid,
            f'the "oneOf" of "{name or owner}" has branches that overlap; use "anyOf"',
        )
    node = options[0]
    match nodes.kind(node):
        case "null":
            return lambda scene: None
        case "object":
            return _object(node, f"{node.get('title', '')} {name or owner}", trial, {})
        case "array":
            return _list(node, name, owner, trial)
    try:
        return _scalar(node, name, _candidates(node, name, owner, trial, distinct), trial)
    except Error as error:
        raise Error(f'"{name}": {error}') from None


def _candidates(node: Schema, name: str, owner: str, trial: Scene, distinct: int) -> Iterator[Maker]:
    if "x-faker" in node:
        yield _faker(node, trial)
    elif "const" in node or "enum" in node:
        options = [
            one for one in node.get("enum", [node.get("const")]) if one is not None and str(one).strip()
        ]
        for option in options:
            nodes.check_printable(str(option), '"enum"')
        if options and "currency" in name.lower():  # Totals need a single one.
            options = [trial.source.choice(options)]
        yield lambda scene: scene.source.choice(options or [""])
    elif nodes.kind(node) == "boolean":
        yield lambda scene: scene.source.random() < 0.4
    elif nodes.kind(node) != "string":
        yield numbers.maker(node, name, distinct=distinct)
    else:
        if "format" not in node and re.search(r"\b(amount|price|total|cost|balance)$", nodes.words(name)):
            amount = numbers.maker({"type": "number"}, name)
            for form in ("{:.2f}", "${:,.2f}", "${:.2f}", "${:,.0f}"):
                yield lambda scene, form=form: form.format(abs(amount(scene)))  # type: ignore[misc]
        yield from texts.makers(node, name, owner)


def _scalar(node: Schema, name: str, candidates: Iterator[Maker], trial: Scene) -> Maker:
    """The first candidate that usually fits, so that a column keeps to one form; else the one that fits most."""
    allowed = nodes.validator(node)

    def fits(value: Any) -> bool:
        is_clean = not isinstance(value, str) or (value.strip() and value.isprintable())
        return value is not None and bool(is_clean) and allowed.is_valid(value)

    best, most = None, 0
    for make in candidates:
        passed = sum(fits(make(trial.another())) for _ in range(8))
        passed = passed * 25 if passed > 2 else sum(fits(make(trial.another())) for _ in range(_TRIES))
        if passed > most:
            best, most = make, passed
        if most > _TRIES / 4:
            break
    limits = [key for key in node if key not in ("type", "title", "description", "default", "examples")]
    problem = f"no value was found that fits its {', '.join(map(nodes.quoted, limits))}; loosen that"
    problem += "" if "x-faker" in node else ', or add "x-faker"'
    if best is None:
        raise Error(problem)
    return _such_that(best, fits, f'"{name}": {problem}', tries=20 * _TRIES)


def _faker(node: Schema, trial: Scene) -> Maker:
    """`x-faker` names a method of Faker, alone or as `{"method": {arguments}}`."""
    given = node["x-faker"]
    name, arguments = (
        next(iter(given.items())) if isinstance(given, dict) and len(given) == 1 else (given, {})
    )
    if not isinstance(name, str) or not isinstance(arguments, dict):
        raise Error('"x-faker" must be a name such as "company", or {"bothify": {"text": "??-###"}}')
    known = sorted({one for part in trial.source.fake.providers for one in dir(part) if one[0].islower()})
    method = nodes.words(name.rpartition(".")[2]).replace(" ", "_")  # faker.js writes person.firstName
    method = name if name in known else method
    if method not in known:
        raise unknown('"x-faker" method', name, known)
    if re.search(_UNSEEDED, method):
        raise Error(f'the "x-faker" method {name} reads the clock; use "format": "date" or "date-time"')

    def make(scene: Scene) -> Any:
        try:
            value = plain(getattr(scene.source.fake, method)(**arguments))
        except Exception as error:  # Faker raises many kinds for wrong arguments.
            raise Error(f'the "x-faker" method {name} failed ({error}); correct it') from error
        if isinstance(value, list | dict):
            raise Error(f'the "x-faker" method {name} gives several values; choose one that gives one')
        return ", ".join(str(value).splitlines()) if nodes.kind(node) == "string" else value

    return make


def _list(node: Schema, name: str, owner: str, trial: Scene) -> Maker:
    inherited: Schema = {key: node[key] for key in ("description", "x-faker") if key in node}
    singular = re.sub("(?<![su])s$", "", re.sub("ies$", "y", name))
    item = _value({**inherited, **node["items"]}, singular, owner, trial)
    least = node.get("minItems", 0)
    most = min(node.get("maxItems", least + 3), least + 3)
    if least > 1000:
        raise Error(f'"minItems" of "{name}" is too many to print in one record; lower it')

    def make(scene: Scene) -> list[Any]:
        count = scene.source.randint(min(max(least, 1), most), most)
        count = least if scene.source.random() < ABSENT else count
        found: list[Any] = []
        for attempt in range(count + _TRIES):
            if len(found) == count or (attempt > 2 * count and len(found) >= least):
                break
            value = item(scene.inner())
            may_repeat = attempt > 2 * count and not node.get("uniqueItems")
            if next(leaves(value), None) and (may_repeat or value not in found):
                found.append(value)
        if len(found) < least:
            raise Error(f'"{name}" has too few different values for its "minItems"; lower it')
        return found

    return make


def _object(node: Schema, owner: str, trial: Scene, special: dict[str, Maker]) -> Maker:
    fields = node["properties"]
    makers = {name: special.get(name) or _value(field, name, owner, trial) for name, field in fields.items()}
    product = [
        next((name for name in fields if re.fullmatch(pattern, nodes.words(name))), "")
        for pattern in _ARITHMETIC
    ]
    allowed = nodes.validator(fields[product[2]]) if all(product) else None
    # Where nothing is required, the author has not thought about it; such records would be mostly gaps.
    core = [
        name for n, name in enumerate(fields) if n < 3 or fields[name].get("type") in ("number", "integer")
    ]
    always = {*special, *(product if allowed else ()), *([] if node["required"] else core)}
    parties = {name: _party(name, fields[name]) for name in fields}
    optional = {name for name in fields if name not in node["required"] and "default" not in fields[name]}

    def make(scene: Scene) -> Record:
        record: Record = {}
        for name, field in fields.items():
            value = makers[name](scene.of(parties[name]) if parties[name] else scene)
            is_absent = name not in always and scene.source.random() < ABSENT
            # On a page, an empty list or object looks like a null one.
            if nodes.is_nullable(field) and (is_absent or not next(leaves(value), None)):
                record[name] = None
            elif not (is_absent and name in optional):
                record[name] = value
        if allowed and all(type(record[name]) in (int, float) for name in product):
            amount = round(Decimal(str(record[product[0]])) * Decimal(str(record[product[1]])), 2)
            if allowed.is_valid(fitting := float(amount) if amount % 1 else int(amount)):
                record[product[2]] = fitting
        return record

    return make


def _party(name: str, field: Schema) -> str:
    """Who or where a field is about, if not the object itself."""
    match = re.search(_PARTIES, nodes.words(name))
    return name if nodes.kind(field) == "object" else match[0] if match else ""


def _such_that(make: Maker, holds: Any, problem: str, tries: int = _TRIES) -> Maker:
    def retried(scene: Scene) -> Any:
        for one in chain([scene], (scene.another() for _ in range(tries))):
            if holds(value := make(one)):
                return value
        raise Error(problem)

    return retried


def _unrepeated(make: Maker, name: str) -> Maker:
    seen: set[str] = set()

    def is_new(value: Any) -> bool:
        before = len(seen)
        seen.add(squeezed(str(value)))
        return len(seen) > before

    return _such_that(make, is_new, f"{name} has too few different values; ask for fewer records")
