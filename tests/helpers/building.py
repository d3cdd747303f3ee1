"""Running builds as a user does, on a small family of a user's own."""

import contextlib
import io
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

from longlist.cli import main

PARCELS = Path(__file__).with_name("parcels")
BLIND = f"{Path(__file__)}:Blind"
FAST = ("--renderer", "plutoprint")


class Blind:
    identity = "blind 1"

    def read(self, page):
        return "nothing legible"


def suite(folder, *documents, top='ocr = "text_layer"'):
    """Write a suite beside a copy of the family. Each document is a parcels one with these further lines."""
    shutil.copytree(PARCELS, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    tables = (
        f"[[documents]]\n{lines}" + '\nfamily = "parcels.py"' * ("family" not in lines) for lines in documents
    )
    (folder / "suite.toml").write_text("\n".join([top, *tables]), encoding="utf-8")
    return folder / "suite.toml"


def longlist(*arguments):
    """Run a command in this process, which spares its start-up."""
    out, err = io.StringIO(), io.StringIO()
    argv = ["longlist", *map(str, arguments)]
    status = 0
    with (
        mock.patch.object(sys, "argv", argv),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as end:
            status = end.code
    return subprocess.CompletedProcess(argv, status, out.getvalue(), err.getvalue())


def release(suite, out, *options):
    done = longlist("release", suite, "--out", out, *FAST, "--jobs", 1, *options)
    assert done.returncode == 0, done.stderr
    return done


def start(*arguments, env=(), prefix=(), **options):
    """Start a command in a process group of its own, as a shell would."""
    return subprocess.Popen(
        [*map(str, prefix), sys.executable, "-m", "longlist", *map(str, arguments)],
        env={**os.environ, **{name: str(value) for name, value in dict(env).items()}},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    )


def finish(process):
    """Returns only when the workers too have ended, as they hold the same stderr."""
    try:
        out, err = process.communicate(timeout=240)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def wait_for(path, process):
    deadline = time.monotonic() + 120
    while not path.exists():
        assert process.poll() is None, finish(process).stderr
        assert time.monotonic() < deadline, f"{path} never appeared"
        time.sleep(0.05)


def tree(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
