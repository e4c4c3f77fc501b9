import os
import socket

import pytest
from distributed import LocalCluster

import trcd_asp as trcd
from trcd_asp.support import parallel
from trcd_asp.support.parallel import parallel_map

SEEDS = range(6)


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )


@pytest.fixture(scope="module")
def address():
    with local_cluster(2) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(params=["processes", "cluster"])
def workers(request):
    return 2 if request.param == "processes" else request.getfixturevalue("address")


def test_results_are_the_same_wherever_they_are_computed(workers):
    def job(seed):
        model, data = trcd.random_case(seed=seed, periods=5)
        return os.getpid(), (model, data.tables["A"].columns["x1"].values.tolist())

    processes, results = zip(*parallel_map(job, SEEDS, workers, "cases"), strict=True)
    assert os.getpid() not in processes
    assert list(results) == [result for _, result in parallel_map(job, SEEDS, 1, "cases")]


def test_a_jobs_error_arrives_as_it_was_raised(workers):
    with pytest.raises(trcd.InputError, match="entities must be a whole number of at least 1, not 0"):
        parallel_map(trcd.random_schema, [1, 0], workers, "schemas")


def test_a_process_that_dies_is_reported():
    with pytest.raises(trcd.LimitError, match="a worker died"):
        parallel_map(os._exit, [1, 1], 2, "exits")


@pytest.mark.parametrize("workers", [0, -1, 1.5, True, "two", ""])
def test_bad_workers_are_refused(workers):
    with pytest.raises(trcd.InputError, match="workers must be"):
        parallel_map(abs, [1], workers, "numbers")


def test_an_address_without_a_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(parallel, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(trcd.TrcdError, match=f"cannot reach a dask scheduler at {address}"):
            parallel_map(abs, [1], address, "numbers")


def test_a_cluster_without_workers_is_reported(monkeypatch):
    monkeypatch.setattr(parallel, "PATIENCE_SECONDS", 1)
    with local_cluster(0) as cluster, pytest.raises(trcd.TrcdError, match="has no workers"):
        parallel_map(abs, [1], cluster.scheduler_address, "numbers")
