import os

import pytest

from longlist.support import cache
from longlist.support.errors import Error


@pytest.fixture(autouse=True)
def _empty(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("LONGLIST_CACHE_LIMIT", raising=False)


def entry(key):
    return next(cache.folder().rglob(key))


def test_an_entry_is_found_only_in_its_area():
    cache.put("a", cache.key("x"), b"")
    assert cache.get("a", cache.key("x")) == b""
    assert cache.get("b", cache.key("x")) is None


def test_keys_tell_apart_where_parts_end():
    assert len({cache.key("ab", "c"), cache.key("a", "bc"), cache.key("abc"), cache.key("abc", "")}) == 4


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:-1] + b"?", lambda data: b""])
def test_a_damaged_entry_is_a_miss_until_written_again(damage):
    key = cache.key("x")
    cache.put("a", key, b"result")
    entry(key).write_bytes(damage(entry(key).read_bytes()))
    assert cache.get("a", key) is None
    cache.put("a", key, b"result")
    assert cache.get("a", key) == b"result"


def test_an_entry_copied_over_another_is_a_miss():
    first, second = cache.key("1"), cache.key("2")
    cache.put("a", first, b"one")
    cache.put("a", second, b"two")
    entry(second).write_bytes(entry(first).read_bytes())
    assert cache.get("a", second) is None


def test_the_limit_holds_and_the_least_recently_used_go_first(monkeypatch):
    monkeypatch.setenv("LONGLIST_CACHE_LIMIT", "200KB")
    keys = [cache.key(str(number)) for number in range(60)]
    for number, key in enumerate(keys):
        cache.put("a", key, bytes(10_000))
        os.utime(entry(key), (number, number))
        assert cache.get("a", keys[0])
        assert cache.usage()["a"] <= 200_000
    assert cache.get("a", keys[1]) is None
    assert cache.get("a", keys[-2])


def test_a_lowered_limit_applies_at_the_next_write(monkeypatch):
    for number in range(30):
        cache.put("a", cache.key(str(number)), bytes(100_000))
    monkeypatch.setenv("LONGLIST_CACHE_LIMIT", "2.9 mb")
    cache.put("a", cache.key("last"), b"")
    assert 2_000_000 < cache.usage()["a"] <= 2_900_000


def test_a_limit_of_zero_turns_the_cache_off(monkeypatch):
    monkeypatch.setenv("LONGLIST_CACHE_LIMIT", "0")
    cache.put("a", cache.key("x"), b"result")
    assert not cache.folder().exists()


def test_a_limit_that_is_no_size_is_refused(monkeypatch):
    monkeypatch.setenv("LONGLIST_CACHE_LIMIT", "plenty")
    with pytest.raises(Error, match='"plenty" is not a size'):
        cache.limit()


def test_a_cache_that_cannot_be_written_is_only_a_miss():
    cache.folder().write_text("a file in the folder's place")
    cache.put("a", cache.key("x"), b"result")
    assert cache.get("a", cache.key("x")) is None
