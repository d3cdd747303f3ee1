"""Documents in other languages: what they print, and how they are read back."""

import dataclasses
import html
import re
import shutil
from collections.abc import Mapping

import pytest
from babel.dates import get_month_names
from helpers import toy
from pydantic import BaseModel

import longlist
from longlist import families
from longlist.corpus.document import PEN
from longlist.generator import pipeline
from longlist.generator.design import fonts
from longlist.generator.design.request import DesignRequest
from longlist.generator.family.definition import LAYOUTS, fixture_file
from longlist.generator.spec import AT_HOME_ANYWHERE
from longlist.release.answers import disagreements
from longlist.values import locales
from longlist.values.locales import HOME, load_locale, locale_names
from longlist.values.text import unaccented

FOREIGN = [name for name in locale_names() if not name.startswith("en")]
# The same word in English and in the language.
SHARED = {"bank", "eur", "example"}


def words(thing):
    """Those of three letters or more in any nest of data, without case or accents. Codes are not words."""
    if isinstance(thing, str):
        return set(re.findall(r"\b[a-z]{3,}\b", unaccented(re.sub(r"\{\w*\}|_", " ", thing).casefold())))
    if isinstance(thing, BaseModel) or dataclasses.is_dataclass(thing):
        thing = vars(thing)
    if isinstance(thing, Mapping):
        thing = list(thing.values())
    return set().union(*map(words, thing)) if isinstance(thing, list | tuple) else set()


def printed(page):
    return words(html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", page)))


def vocabulary(name):
    months = [list(get_month_names(width, locale=name).values()) for width in ("wide", "abbreviated")]
    return words([load_locale(name).entries, months])


def strangers(name, locale, **options):
    """The words on the pages that come neither from the locale nor from the fixture."""
    family = families.resolve(name)
    spec = pipeline.plan(family, locale=locale, records=14, renderer="plutoprint", **options)
    fixture = family.fixture(spec.source(family, "records"), spec.records)
    known = (
        vocabulary(locale)
        | words(fixture)
        | {"rpt", "xlsx", load_locale(locale).pattern_written("YYYY").lower()}
    )
    return printed(pipeline.compose(family, spec).html) - known


@pytest.mark.parametrize("name", AT_HOME_ANYWHERE)
@pytest.mark.parametrize(("locale", "layout"), list(zip(FOREIGN, [*LAYOUTS, "varied"], strict=False)))
def test_no_word_of_ours_is_printed_in_english(name, locale, layout):
    assert strangers(name, locale, layout=layout, stressors="all") == set()


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(40))
def test_no_varied_design_prints_english(seed):
    name, locale = AT_HOME_ANYWHERE[seed % 2], FOREIGN[seed % len(FOREIGN)]
    if seed % 3:
        assert strangers(name, locale, layout="varied", seed=seed, stressors="all") == set()
    else:  # The second issuer's name and address are those of another seed.
        english = (vocabulary(HOME) | words(name) | {"yyyy"}) - SHARED
        assert strangers(name, locale, layout="varied", seed=seed, issuers=2) & english == set()


@pytest.mark.parametrize("name", AT_HOME_ANYWHERE)
@pytest.mark.parametrize("locale", FOREIGN)
def test_no_fixture_makes_english(name, locale):
    family = families.resolve(name)
    own, english = (words(family.fixture(longlist.Source("a", one), 80)) for one in (locale, HOME))
    ours = words(fixture_file(family).read_text(encoding="utf-8")) | vocabulary(HOME)
    assert own & english & ours - vocabulary(locale) - SHARED == set()


@pytest.mark.parametrize("locale", locale_names()[1:])
def test_every_drawn_design_has_the_countrys_paper_marks_and_letters(locale):
    own = load_locale(locale)
    letters = own["alphabet"] + own["alphabet"].upper() + own.symbol
    for seed, layout in enumerate([*LAYOUTS, *["varied"] * 12]):
        design = DesignRequest(layout).design(longlist.Source(str(seed), locale), LAYOUTS)
        assert design.paper in ("a4", "a3", "11x14.875in")
        assert design.decimal == own.conventions.decimal
        assert not design.dates.startswith("M")
        assert fonts.holds(design.font, letters)
        assert fonts.holds(design.prose_font, letters)


@pytest.fixture(scope="module")
def polish():
    options = {"records": 12, "layout": "portal", "renderer": "plutoprint", "marks": "all"}
    return longlist.generate("invoice_line_items", locale="pl_PL", **options)


def test_the_pen_writes_the_language(polish):
    written = words([one.text for decoy in polish.decoys for one in decoy.fragments if one.carrier == PEN])
    assert words(load_locale("pl_PL")["pen.stet"]) <= written <= vocabulary("pl_PL")


def test_the_contract_is_in_english_and_states_the_conventions(polish):
    for rule in (
        "in Polish (Poland)",
        "decimal mark is a comma",
        "put the day\n  before the month",
        "is in PLN",
    ):
        assert rule in polish.contract
    assert "Decimal mark: comma" not in polish.contract


def test_values_copied_as_printed_are_right(polish):
    copied = [dict(record) for record in polish.records]
    for one in polish.evidence:
        if one.field in ("invoice_date", "unit_price", "amount") and one.carrier != PEN:
            copied[one.record][one.field] = one.text + " zł" * (one.field == "amount")
    assert copied != polish.records
    assert longlist.score(polish, copied).complete


def test_verify_reads_by_the_locale(polish):
    assert list(disagreements(polish)) == []
    assert list(disagreements(dataclasses.replace(polish, conventions=load_locale(HOME).conventions)))


def test_text_that_changes_font_is_proven_on_a_turned_page():
    options = {"seed": 4, "records": 24, "layout": "mainframe", "stressors": "multi_row,rotated_pages"}
    doc = longlist.generate("bank_statement", locale="pl_PL", renderer="plutoprint", **options)
    texts = {one.text for one in doc.evidence if one.field == "description"}
    assert "PŁATNOŚĆ KARTĄ KAWIARNIA SOSNÓWKA NR 645" in texts


def test_a_new_language_is_one_file_and_reaches_a_users_family(tmp_path, monkeypatch):
    folder = shutil.copytree(locales.FOLDER, tmp_path / "locales")
    (folder / "it_IT.toml").write_text(
        'based_on = "es_ES"\n[table]\ntotal = "Totale"\n[page]\nfolio = "Pagina {page} di {pages}"\n'
    )
    monkeypatch.setattr(locales, "FOLDER", folder)
    family = toy.family(
        tmp_path, '{{ table(records, ["bin", "code", "name", column("price", "", "money", total=true)]) }}'
    )
    spec = pipeline.plan(family, locale="it_IT", records=3, layout="form", renderer="plutoprint")
    doc = pipeline.produce(family, spec)
    assert {"totale", "pagina"} <= printed(doc.html)
    assert all(
        re.search(r",25\s€", one.text) or ",75" in one.text for one in doc.evidence if one.field == "price"
    )
    assert "in Italian (Italy)" in doc.contract
