import pytest

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture
def start_cluster():
    """Start a cluster in this process. Only the test pauses its workers."""
    import dask

    clusters = []

    def start(worker_count):
        options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
        clusters.append(distributed.LocalCluster(None, worker_count, 1, False, **options))
        return clusters[-1]

    with dask.config.set({"distributed.worker.memory.pause": False}):
        yield start
        for cluster in clusters:
            cluster.close()


class PauseOnFirstTask(distributed.SchedulerPlugin):
    """Pauses the worker that is assigned the first task, before the task reaches it."""

    def __init__(self, cluster):
        self.cluster, self.paused_worker = cluster, None

    def transition(self, key, start, finish, *args, **kwargs):
        if finish == "processing" and self.paused_worker is None:
            name = self.cluster.scheduler.tasks[key].processing_on.name
            self.paused_worker = self.cluster.workers[name]
            self.paused_worker.status = distributed.Status.paused


@pytest.mark.parametrize(("worker_count", "message"), [(0, "no workers"), (1, "paused workers")])
def test_run_times_out_without_available_worker(
    extract, report, start_cluster, worker_count, message
):
    cluster = start_cluster(worker_count)
    cluster.scheduler.add_plugin(PauseOnFirstTask(cluster))
    result = extract(report, "--scheduler", cluster.scheduler_address, "--worker-timeout", 0.5)
    warning, error = result.stderr.splitlines()
    assert result.exit_code == 1
    assert warning.startswith("Warning: ") and message in warning
    assert error.startswith("Error: ") and message in error


def test_job_on_paused_worker_moves_to_another(extract, report, start_cluster, out):
    cluster = start_cluster(2)
    cluster.scheduler.add_plugin(plugin := PauseOnFirstTask(cluster))
    assert extract(report, "--scheduler", cluster.scheduler_address).exit_code == 0
    assert plugin.paused_worker.state.executed_count == 0
    assert (out / "report" / "facts.jsonl").exists()


def test_lost_scheduler_is_one_line(extract, report, start_cluster):
    cluster = start_cluster(0)

    class CloseOnSubmit(distributed.SchedulerPlugin):
        def update_graph(self, scheduler, **kwargs):
            scheduler.loop.add_callback(cluster._close)

    cluster.scheduler.add_plugin(CloseOnSubmit())
    result = extract(report, "--scheduler", cluster.scheduler_address)
    assert result.exit_code == 1
    assert "Lost the connection to the Dask scheduler" in result.stderr


def test_malformed_scheduler_address_is_one_line(extract, report):
    result = extract(report, "--scheduler", "nonsense://")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "nonsense" in result.stderr
