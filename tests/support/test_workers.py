import os
import signal
import time
from dataclasses import replace

import pytest

from longlist.support import scheduling
from longlist.support.errors import Unavailable
from longlist.support.workers import Task, Workers


@pytest.fixture
def run():
    workers = Workers()
    yield lambda function, *arguments, seconds=60: workers.run(Task("a: b", function, arguments, seconds))
    workers.close()


def test_a_child_is_kept_between_calls_and_replaced_once_dead(run):
    first = run(os.getpid)
    assert run(os.getpid) == first != os.getpid()
    os.kill(first, signal.SIGKILL)
    assert run(os.getpid) != first


def test_a_child_is_not_shared_between_builds_or_between_tasks_apart_and_others():
    workers, task = Workers(), Task("", os.getpid, (), 60)
    apart = replace(task, name="large", apart=True)
    pids = [workers.run(task, "a"), workers.run(task, "b"), workers.run(apart, "b"), workers.run(apart, "b")]
    pids.append(workers.run(task, "b"))
    workers.close()
    assert pids[2] == pids[3]
    assert len(set(pids)) == 4


def test_a_task_apart_does_not_inherit_the_memory_of_another_stage():
    workers, task = Workers(), Task("", os.getpid, (), 60, apart=True)
    first = workers.run(task)
    workers.run(replace(task, function=os.path.abspath, arguments=(".",)))
    second = workers.run(task)
    workers.close()
    assert first != second


def test_a_primed_child_waits_for_a_task_apart():
    workers, task = Workers(), Task("", os.getpid, (), 60)
    primes, apart = replace(task, primes=True), replace(task, name="large", apart=True)
    usual, primed, again, first, second = map(workers.run, (task, primes, task, apart, apart))
    workers.close()
    assert usual == again != primed == first == second


def test_a_task_that_always_kills_its_child_is_given_up(run):
    with pytest.raises(Unavailable, match=r"a: b ended its worker 3 times \(Killed"):
        run(signal.raise_signal, signal.SIGKILL)


def test_a_task_past_its_time_is_killed(run):
    child = run(os.getpid)
    with pytest.raises(Unavailable, match="raise --timeout"):
        run(time.sleep, 60, seconds=0.1)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_an_exception_arrives_as_one_line_with_its_traceback_attached(run):
    with pytest.raises(Unavailable, match=r"^a: b failed \(ValueError: invalid literal") as caught:
        run(int, "x")
    assert "Traceback" in caught.value.__notes__[0]


def test_what_a_task_prints_goes_to_stderr(run, capfd):
    run(os.write, 1, b"noise")
    assert tuple(capfd.readouterr()) == ("", "noise")


def test_no_more_jobs_are_open_than_workers():
    opened, counts, results = set(), [], []

    def job(number):
        opened.add(number)
        counts.append(len(opened))
        once = yield from scheduling.call(Task("", abs, (-number,), 60))
        results.append((yield from scheduling.call(Task("", pow, (once, 2), 60))))
        opened.remove(number)

    with scheduling.local_pool(2) as pool:
        scheduling.run(map(job, range(30)), pool)
    assert sorted(results) == [number**2 for number in range(30)]
    assert max(counts) == 2


def test_the_tasks_of_one_job_are_shared_among_workers():
    pids = []

    def job():
        yield [(Task("", os.getpid, (), 60), pids.append)] * 4

    with scheduling.local_pool(2) as pool:
        scheduling.run([job()], pool)
    assert (len(pids), len(set(pids))) == (4, 2)
