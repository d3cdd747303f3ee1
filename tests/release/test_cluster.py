"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from helpers import building
from helpers.building import FAST, tree

from longlist.release import cluster
from longlist.support.errors import Unavailable

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
pytestmark = pytest.mark.usefixtures("cold_cache")


@contextmanager
def dask(program, *arguments, folder, env=()):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK]
    env = {**os.environ, "XDG_CACHE_HOME": str(folder), "TMPDIR": str(folder), **dict(env)}
    process = subprocess.Popen(
        command, cwd=folder, env=env, stderr=subprocess.DEVNULL, start_new_session=True
    )
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def address(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_WAIT_SECONDS", 120)
    file = tmp_path / "scheduler.json"
    with dask("scheduler", "--port", "0", "--scheduler-file", file, folder=tmp_path / "scheduler") as process:
        building.wait_for(file, process)
        while not file.read_text().rstrip().endswith("}"):
            assert process.poll() is None
        yield json.loads(file.read_text())["address"]


def worker(address, folder, **options):
    return dask("worker", address, "--nthreads", "1", "--no-nanny", folder=folder, **options)


def test_a_cluster_gives_the_same_bytes_without_our_files_and_though_a_worker_dies(built, address, tmp_path):
    folder, sprung = shutil.copytree(built.parent, tmp_path / "mine"), tmp_path / "sprung"
    trap = {"TRAP": "print 1 wait", "TRAP_SPRUNG": str(sprung)}
    arguments = ("release", folder / "suite.toml", "--out", tmp_path / "out", *FAST, "--scheduler", address)
    with worker(address, tmp_path / "first", env=trap) as first:
        import distributed

        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=120)
        build = building.start(*arguments)
        building.wait_for(sprung, build)
        shutil.rmtree(folder)  # The second worker can have the family only from the build.
        with worker(address, tmp_path / "second"):
            first.kill()
            done = building.finish(build)
    assert done.returncode == 0, done.stderr
    assert tree(tmp_path / "out") == tree(built.with_name("release"))


def test_a_worker_with_another_library_version_is_refused(built, address, tmp_path):
    metadata = tmp_path / "site" / "faker-1.0.dist-info" / "METADATA"
    metadata.parent.mkdir(parents=True)
    metadata.write_text("Metadata-Version: 2.1\nName: Faker\nVersion: 1.0\n")
    with worker(address, tmp_path / "worker", env={"PYTHONPATH": str(tmp_path / "site")}):
        done = building.longlist("release", built, "--out", tmp_path / "out", *FAST, "--scheduler", address)
    assert done.returncode == 3
    assert "worker tcp://127.0.0.1:" in done.stderr
    assert "has faker 1.0, not " in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_worker_that_joins_late_is_checked_too():
    with pytest.raises(Unavailable, match=r"has python 3\.\d+, not 2\.7"):
        cluster.on_worker("plutoprint", {"python": "2.7"}, b"a task")


def test_a_scheduler_that_does_not_answer_is_reported(built, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_WAIT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = building.longlist("release", built, "--out", tmp_path / "out", *FAST, "--scheduler", address)
    assert done.returncode == 3
    assert "no Dask scheduler answers" in done.stderr
