import pytest

from longlist.support import folders
from longlist.support.errors import Error


def write(out, text, meanwhile=lambda: None):
    with folders.replacing(out, marker="ours") as folder:
        (folder / "ours").write_text(text)
        (folder / text).touch()
        meanwhile()


def listing(folder):
    return sorted(path.name for path in folder.iterdir())


def fail():
    raise KeyboardInterrupt


@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_folder_is_replaced_whole_and_nothing_is_left_beside_it(tmp_path, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(folders, "_exchange", lambda first, second: False)
    write(tmp_path / "out", "first")
    write(tmp_path / "out", "second")
    assert listing(tmp_path) == ["out"]
    assert listing(tmp_path / "out") == ["ours", "second"]


def test_a_failure_keeps_the_old_folder_and_makes_no_new_one(tmp_path):
    write(tmp_path / "out", "first")
    for out in (tmp_path / "out", tmp_path / "new" / "deep" / "out"):
        with pytest.raises(KeyboardInterrupt):
            write(out, "second", fail)
    assert listing(tmp_path) == ["out"]
    assert listing(tmp_path / "out") == ["first", "ours"]


def test_a_run_killed_between_its_two_renames_is_undone(tmp_path):
    write(tmp_path / "out", "first")
    (tmp_path / ".out.partial" / "new").mkdir(parents=True)
    (tmp_path / "out").rename(tmp_path / ".out.partial" / "old")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "out", "second", fail)
    assert listing(tmp_path / "out") == ["first", "ours"]


def test_other_peoples_files_are_refused_even_if_they_arrive_meanwhile(tmp_path):
    (tmp_path / "out").mkdir()
    with pytest.raises(Error, match="did not write"):
        write(tmp_path / "out", "first", (tmp_path / "out" / "thesis.tex").touch)
    with pytest.raises(Error, match="did not write"):
        write(tmp_path / "out", "first", pytest.fail)
    assert listing(tmp_path / "out") == ["thesis.tex"]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write(tmp_path / "link", "first")
    write(tmp_path / "link", "second")
    assert (tmp_path / "link").is_symlink()
    assert listing(tmp_path / "real") == ["ours", "second"]


@pytest.mark.parametrize(
    ("out", "message"),
    [("file", "is a file"), ("file/out", "cannot be written"), (".", "holds the current folder")],
)
def test_a_place_that_cannot_take_a_folder_is_refused(tmp_path, monkeypatch, out, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(Error, match=message):
        write(out, "first")
    assert listing(tmp_path) == ["file"]
