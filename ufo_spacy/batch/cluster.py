"""Runs jobs on a Dask cluster."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from ufo_spacy.batch.job import Job, Result, run_job
from ufo_spacy.batch.workers import KILLED_WORKER_RESULT
from ufo_spacy.errors import import_extra

_POLL_SECONDS = 1


class DaskPool:
    """Dask retries the job of a killed worker, and fails a job that keeps killing its worker.

    If no worker can run a job, `on_warning` is called, and `TimeoutError` is raised after
    `worker_timeout` seconds.
    """

    def __init__(
        self, model: str, address: str, worker_timeout: float, on_warning: Callable[[str], None]
    ) -> None:
        self._distributed = import_extra("distributed", "dask")
        # A client with a malformed address hangs when it is closed.
        self._distributed.comm.resolve_address(address)
        self._client = self._distributed.Client(address, set_as_default=False)
        self._model, self._address = model, address
        self._worker_timeout, self._on_warning = worker_timeout, on_warning
        self._running: dict[Any, Job] = {}

    def get_capacity(self) -> int:
        """Count the available threads. A job queued on a worker would fail if that one died."""
        workers = self._get_workers().values()
        return max(1, sum(info["nthreads"] for info in workers if _is_available(info)))

    def submit_job(self, job: Job) -> None:
        self._running[self._client.submit(run_job, self._model, job, pure=False)] = job

    def collect_results(self) -> list[tuple[Job, Result]]:
        deadline = None
        while not (finished := self._wait_for_futures()):
            workers = self._get_workers()
            paused = [address for address, info in workers.items() if not _is_available(info)]
            if len(paused) < len(workers):
                deadline = None
                self._resubmit_jobs(paused)
                continue
            problem = f"The Dask scheduler at {self._address} has " + (
                "only paused workers, which need a higher --memory-limit"
                if paused
                else "no workers"
            )
            if deadline is None:
                deadline = time.monotonic() + self._worker_timeout
                self._on_warning(f"{problem}. Waiting up to {self._worker_timeout:g} s.")
            if time.monotonic() >= deadline:
                raise TimeoutError(f"{problem}. Start workers, or raise --worker-timeout.")
        return [(self._running.pop(future), self._get_result(future)) for future in finished]

    def close(self) -> None:
        self._client.close()

    def _wait_for_futures(self) -> list[Any]:
        with suppress(TimeoutError, CancelledError), self._client.as_current():
            self._distributed.wait(list(self._running), _POLL_SECONDS, "FIRST_COMPLETED")
        return [future for future in self._running if future.done()]

    def _get_result(self, future: Any) -> Result:
        try:
            result: Result = future.result()
        except self._distributed.KilledWorker:
            return KILLED_WORKER_RESULT
        except CancelledError:
            raise self._create_connection_error() from None
        return result

    def _get_workers(self) -> dict[str, dict[str, Any]]:
        scheduler_info = self._client.scheduler_info(n_workers=-1)
        if self._client.status != "running":
            raise self._create_connection_error()
        return dict(scheduler_info["workers"])

    def _resubmit_jobs(self, paused_addresses: list[str]) -> None:
        """Submit again the jobs assigned to paused workers. Dask leaves them there."""
        if not paused_addresses:
            return
        assigned = self._client.processing(paused_addresses)
        keys = {key for worker_keys in assigned.values() for key in worker_keys}
        for future in [future for future in self._running if future.key in keys]:
            future.cancel()
            self.submit_job(self._running.pop(future))

    def _create_connection_error(self) -> ConnectionError:
        return ConnectionError(f"Lost the connection to the Dask scheduler at {self._address}.")


def _is_available(worker_info: dict[str, Any]) -> bool:
    """A worker that Dask paused for its memory use still finishes the tasks that it started."""
    is_executing = worker_info["metrics"].get("task_counts", {}).get("executing")
    return bool(worker_info["status"] == "running" or is_executing)
