"""Runs jobs in this process or in worker processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Protocol

from ufo_spacy.batch.job import Job, Result, run_job

KILLED_WORKER_RESULT = Result(error="its worker was killed, perhaps for lack of memory")


class WorkerPool(Protocol):
    def get_capacity(self) -> int:
        """Return how many jobs can run at once, at least 1."""

    def submit_job(self, job: Job) -> None: ...

    def collect_results(self) -> list[tuple[Job, Result]]:
        """Wait for at least one submitted job to finish, and return the finished ones."""

    def close(self) -> None: ...


def run_jobs(jobs: Iterable[Job], pool: WorkerPool) -> Iterator[tuple[Job, Result]]:
    """Yield results as they finish. Only running jobs are submitted, so memory use is constant."""
    running_count = 0
    for job in jobs:
        finished: list[tuple[Job, Result]] = []
        while running_count - len(finished) >= pool.get_capacity():
            finished += pool.collect_results()
        # The next job is submitted first, so that a worker does not wait for the disk.
        pool.submit_job(job)
        running_count += 1 - len(finished)
        yield from finished
    while running_count:
        finished = pool.collect_results()
        running_count -= len(finished)
        yield from finished


class InlinePool:
    """Runs each job in this process, which saves starting a worker for a single input."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._jobs: list[Job] = []

    def get_capacity(self) -> int:
        return 1

    def submit_job(self, job: Job) -> None:
        self._jobs.append(job)

    def collect_results(self) -> list[tuple[Job, Result]]:
        job = self._jobs.pop()
        return [(job, run_job(self._model, job))]

    def close(self) -> None:
        self._jobs.clear()


class ProcessPool:
    """Uses one executor for each process, because a killed process fails its whole executor."""

    def __init__(self, model: str, process_count: int) -> None:
        self._model = model
        self._process_count = process_count
        self._idle: list[ProcessPoolExecutor] = []
        self._running: dict[Future[Result], tuple[Job, ProcessPoolExecutor]] = {}

    def get_capacity(self) -> int:
        return self._process_count

    def submit_job(self, job: Job) -> None:
        while True:
            executor = self._idle.pop() if self._idle else _create_executor()
            # A worker that is killed before it has read its start-up data breaks the pipe.
            with suppress(BrokenProcessPool, BrokenPipeError):
                self._running[executor.submit(run_job, self._model, job)] = job, executor
                return
            executor.shutdown()

    def collect_results(self) -> list[tuple[Job, Result]]:
        results = []
        for future in wait(self._running, return_when=FIRST_COMPLETED).done:
            job, executor = self._running.pop(future)
            self._idle.append(executor)
            is_killed = isinstance(future.exception(), BrokenProcessPool)
            results.append((job, KILLED_WORKER_RESULT if is_killed else future.result()))
        return results

    def close(self) -> None:
        for executor in [*self._idle, *(executor for _, executor in self._running.values())]:
            executor.shutdown(wait=False, cancel_futures=True)


def _create_executor() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _initialize_worker)


def _initialize_worker() -> None:
    """Make this worker exit without a traceback on Ctrl-C, and when its parent is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    # Each process has one core, so NumPy's threads would only compete for it.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
