"""Runs pieces of work on several processes or machines. All of the lab's parallel work goes through a Runner."""

import multiprocessing
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache
from itertools import chain, islice
from multiprocessing.context import BaseContext
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

import cloudpickle

from engine.lab.errors import LabError
from engine.lab.fallback import ctrl_c_pressed
from engine.processes import cores, die_with_parent

Piece = TypeVar("Piece")
Result = TypeVar("Result")
Progress = Callable[[int, int | None], None]
"""Is told how many pieces are done, and how many there are."""

MOST_WORKERS = 61 if sys.platform == "win32" else 256
PIECES_AHEAD = 3
"""For each worker: enough that none waits for a slow neighbour, and few enough that memory stays flat."""


class Runner:
    """Override `executor` to run pieces elsewhere, and `results` to save them or to supply saved ones."""

    def __init__(
        self,
        workers: int | None = None,
        progress: Progress | None = None,
        start_method: str | None = None,
        scheduler: str | None = None,
    ) -> None:
        if workers is not None and not 1 <= workers <= MOST_WORKERS:
            raise LabError(f"workers: Must be from 1 to {MOST_WORKERS}.")
        self.workers = workers or min(cores(), MOST_WORKERS)
        self.progress = progress
        self.start_method = start_method
        self.scheduler = (scheduler or "").strip()
        """A Dask scheduler's address. Every piece then runs on its cluster, which decides `workers`."""
        self.interrupted = False
        """Whether Ctrl-C or `cancel` has cut the work short. From then on, `map` yields nothing."""
        self._may_raise = False
        self._keeps_workers = False
        self._pool: Executor | None = None
        self._pool_closer = ExitStack()

    @contextmanager
    def keeping_workers(self) -> Iterator[None]:
        """Within it, every `map` uses the same processes, and Ctrl-C between two of them only sets `interrupted`."""
        self._keeps_workers = True
        try:
            with self._catching_ctrl_c(), self._pool_closer:
                yield
        finally:
            self._keeps_workers, self._pool = False, None

    def cancel(self) -> None:
        """Stop after the piece that is awaited. Any thread may call it."""
        self.interrupted = True

    def map(
        self, function: Callable[[Piece], Result], pieces: Iterable[Piece], total: int | None = None
    ) -> Iterator[Result]:
        """`function(piece)` for each piece, in order. Ctrl-C ends it early, but never while the caller has a result.

        The function reaches each worker once, so bind what the pieces share to it with `partial`; that may include
        lambdas. A piece carries its own seed, and its result is small, plain JSON.
        """
        with self._catching_ctrl_c(), closing(self.results(function, iter(pieces))) as results:
            done = 0
            while not self.interrupted:
                if self.progress:
                    self.progress(done, total)
                try:
                    self._may_raise = True
                    result = next(results)
                except StopIteration:
                    return
                except BaseException:
                    # Numba and importers turn a KeyboardInterrupt into errors of other kinds.
                    if self.interrupted:
                        return
                    raise
                finally:
                    self._may_raise = False
                yield result
                done += 1

    def results(self, function: Callable[[Piece], Result], pieces: Iterator[Piece]) -> Generator[Result, None, None]:
        # The first piece runs here. That compiles any kernel once for all workers, and a small job starts none.
        if not self._pool and not self.scheduler:
            yield from map(function, islice(pieces, None if self.workers == 1 else 1))
        ahead = list(islice(pieces, self.workers))
        if len(ahead) < (1 if self.scheduler else 2):
            yield from map(function, ahead)
            return
        packed = _pack(function)
        waiting: deque[Future[Result]] = deque()
        try:
            with self._workers(len(ahead)) as executor:
                for piece in chain(ahead, pieces):
                    waiting.append(executor.submit(_call, packed, piece))
                    if len(waiting) >= PIECES_AHEAD * self.workers:
                        yield waiting.popleft().result()
                while waiting:
                    yield waiting.popleft().result()
        except BrokenExecutor:
            raise LabError(
                "A worker process died. It may have run out of memory, or been started by a script that lacks "
                '`if __name__ == "__main__":`. Try one worker.'
            ) from None

    @contextmanager
    def _workers(self, needed: int) -> Iterator[Executor]:
        with ExitStack() as closer:
            closer.enter_context(self._pool_closer.pop_all())
            pool, self._pool = self._pool or closer.enter_context(self.executor(needed)), None
            yield pool
            if self._keeps_workers:  # Not reached by work that was cut short, whose processes must end.
                self._pool = pool
                self._pool_closer.enter_context(closer.pop_all())

    @contextmanager
    def executor(self, workers: int) -> Iterator[Executor]:
        if self.scheduler:
            from engine.lab.cluster import connected

            with connected(self.scheduler) as cluster:
                self.workers = cluster.threads
                yield cluster
            return
        # Forking is quick and shares the compiled kernels, but is safe only on Linux and without threads.
        may_fork = sys.platform == "linux" and threading.active_count() == 1
        context = _KillableContext(self.start_method or ("fork" if may_fork else "spawn"))
        pool = ProcessPoolExecutor(workers, cast(BaseContext, context), initializer=_start_worker)
        try:
            yield pool
        except BaseException:
            # Nobody wants the pieces under way, and a user's bot may never return. Python 3.14 has `kill_workers`.
            context.kill_all()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    @contextmanager
    def _catching_ctrl_c(self) -> Iterator[None]:
        def interrupt(_signal: int, _frame: object) -> None:
            self.interrupted = True
            ctrl_c_pressed.set()
            if self._may_raise:
                self._may_raise = False
                raise KeyboardInterrupt

        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            ctrl_c_pressed.clear()


class _KillableContext:
    """A multiprocessing context that remembers the processes made with it."""

    def __init__(self, start_method: str) -> None:
        self._context: Any = multiprocessing.get_context(start_method)
        self._made: list[BaseProcess] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def Process(self, *args: Any, **kwargs: Any) -> BaseProcess:  # noqa: N802
        self._made.append(self._context.Process(*args, **kwargs))
        return self._made[-1]

    def kill_all(self) -> None:
        for process in self._made:
            if process.pid is not None:
                process.kill()


def _pack(function: Callable[[Any], Any]) -> bytes:
    try:
        packed: bytes = cloudpickle.dumps(function)
    except (pickle.PicklingError, TypeError) as error:
        raise LabError(f"The work cannot be sent to other processes ({error}). Try one worker.") from error
    return packed


_unpack = lru_cache(maxsize=4)(pickle.loads)


def _call(packed: bytes, piece: Any) -> Any:
    return _unpack(packed)(piece)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()
