"""Score a large export's batches in other processes, while this one reads and writes."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from importlib import import_module

from fextask.errors import FextaskError
from fextask.tasks.task import Frames

Work = Callable[[], Frames]  # it must survive pickling
Job = tuple[Frames, Work]  # the tables that are ready, and the work that gives the rest
Finish = Callable[[Iterable[Job]], Iterator[Frames]]  # gives each job's tables, in order
PROCESSES = 2  # each takes about 250 MB, and more would only wait for the reading


@contextmanager
def finishing(in_other_processes: bool) -> Iterator[Finish]:
    """A new process runs the main script again, so only fextask's own front ends may ask for any."""
    if not in_other_processes:
        yield lambda jobs: (ready | work() for ready, work in jobs)
        return
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the new processes would otherwise fight over the cores
    with ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn"), _end_with_the_parent) as pool:
        try:
            for _ in range(PROCESSES):
                pool.submit(_load_the_analysis)  # while the first batch is read
            yield partial(_finish_in, pool)
        except BrokenProcessPool as error:
            raise FextaskError(
                "Scoring was cut off, perhaps for lack of memory. Close other programs, and export again."
            ) from error


def _finish_in(pool: ProcessPoolExecutor, jobs: Iterable[Job]) -> Iterator[Frames]:
    """Only a few jobs are taken ahead, so that memory stays flat."""
    waiting: deque[tuple[Frames, Future[Frames]]] = deque()
    for ready, work in jobs:
        waiting.append((ready, pool.submit(work)))
        if len(waiting) > PROCESSES:
            earliest, rest = waiting.popleft()
            yield earliest | rest.result()
    for ready, rest in waiting:
        yield ready | rest.result()


def _load_the_analysis() -> None:
    import_module("fextask.exports.batches")
    gc.freeze()  # so that the collector does not search all those modules again and again


def _end_with_the_parent() -> None:
    """Even if that is killed, since this process holds children's answers. Ctrl+C is for the parent to deal with."""

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
