"""Threads for the kernels, which release the interpreter's lock.

Work is cut by the size of the data and gathered in order, so results never depend on the cores.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")


def in_threads(function: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
    """`function` of each task. It must not call `in_threads` with several tasks itself."""
    if len(tasks) == 1:
        return [function(tasks[0])]
    return list(_pool(os.getpid()).map(function, tasks))


def serial_blas() -> AbstractContextManager[Any]:
    """BLAS threads only spin on matrices this small, on the cores that the kernels need."""
    return _controller().limit(limits=1, user_api="blas")


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process, since threads do not survive a fork."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "speeddash-kernel")


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
