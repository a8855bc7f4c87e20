"""Runs the lab's pieces on a Dask cluster. Only a Runner that has a scheduler's address imports this."""

import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

import cloudpickle

from engine.lab.errors import LabError

try:
    import distributed
except ImportError:
    raise LabError("scheduler: Dask is not installed. Install MVSim with its extra `dask`.") from None

SECONDS_TO_CONNECT = 5.0
SECONDS_WITHOUT_WORKERS = 30.0
"""Once work has begun: long enough for a worker that died to be started again."""
SECONDS_BETWEEN_CHECKS = 1.0


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    """Leaving withdraws the pieces that have not begun."""
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (ValueError, TypeError):
        raise LabError(f"scheduler: {address} is not an address such as tcp://HOST:8786.") from None
    except OSError:
        raise LabError(f"scheduler: No Dask scheduler answers at {address}.") from None
    with client:
        cluster = Cluster(client, address)
        if not cluster.threads:
            raise LabError(f"scheduler: The one at {address} has no workers. Start some with `dask worker {address}`.")
        yield cluster


class Cluster(Executor):
    """Dask gives a dead worker's pieces to another. A piece carries its seed, so that changes no result."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self.threads = self._count_threads()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # As bytes, since Dask would search lists and tuples for tasks of its own.
        call = cloudpickle.dumps((function, args, kwargs))
        if self.client.status != "running":
            raise self._lost()
        return _Pending(self, self.client.submit(_run_piece, call, pure=False))

    def wait_for(self, task: Any) -> Any:
        """Dask itself would wait for ever on a cluster that has lost all its workers."""
        staffed = time.monotonic()
        try:
            while not self._has_ended(task):
                if self._count_threads():
                    staffed = time.monotonic()
                elif time.monotonic() - staffed > SECONDS_WITHOUT_WORKERS:
                    raise LabError(f"scheduler: The one at {self.address} has lost all its workers.")
            return task.result()
        except CancelledError:
            raise self._lost() from None
        except distributed.KilledWorker:
            raise LabError("scheduler: Several workers died on one piece. They may have run out of memory.") from None
        except ModuleNotFoundError as error:
            raise LabError(f"scheduler: A worker lacks {error.name}. Install the same MVSim on each.") from None

    def _has_ended(self, task: Any) -> bool:
        try:
            task.exception(timeout=SECONDS_BETWEEN_CHECKS)
        except TimeoutError:
            return False
        return True

    def _count_threads(self) -> int:
        if self.client.status != "running":
            raise self._lost()
        try:
            return sum(self.client.nthreads().values())
        except OSError:
            raise self._lost() from None

    def _lost(self) -> LabError:
        return LabError(f"scheduler: The connection to {self.address} was lost.")


class _Pending(Future[Any]):
    def __init__(self, cluster: Cluster, task: Any) -> None:
        super().__init__()
        self._cluster, self._task = cluster, task

    def result(self, timeout: float | None = None) -> Any:
        return self._cluster.wait_for(self._task)


def _run_piece(call: bytes) -> Any:
    function, args, kwargs = pickle.loads(call)
    return function(*args, **kwargs)
