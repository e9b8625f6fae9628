"""Runs a module in wasmtime."""

import sys
import time
from contextlib import suppress
from functools import lru_cache
from typing import Any

import wasmtime

from tenfoot import cache
from tenfoot.engines.native import image as memory
from tenfoot.engines.native.stops import NO_ROOM, TOO_DEEP, TOO_LONG
from tenfoot.errors import TenfootError
from tenfoot.remedies import FewerThreads


def _has_addresses_to_spare() -> bool:
    """With 4 GB of them for each thread, no load needs a check of its own. That fails under a memory cap."""
    if sys.platform == "win32":
        return True
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY


def _config() -> wasmtime.Config:
    config = wasmtime.Config()
    if not _has_addresses_to_spare():
        config.memory_reservation = memory.MEMORY
        config.memory_guard_size = 64 << 10
    config.memory_reservation_for_growth = 0
    # More than a thread really has would end the process. Windows gives the least, 1 MB.
    config.max_wasm_stack = 512 << 10
    # The compiler's own threads end the process if they cannot start, and are lost to a forked one.
    config.parallel_compilation = False
    return config


_ENGINE = wasmtime.Engine(_config())
"""Made on import, since a module runs only on the engine that compiled it, whichever thread asks first."""


@lru_cache(maxsize=16)
def _compiled(text: str) -> wasmtime.Module:
    mark, began = cache.mark_of(text), time.monotonic()
    # What was compiled for another processor, or by another wasmtime, is refused.
    with suppress(wasmtime.WasmtimeError):
        if kept := cache.recalled("compiled", mark):
            return wasmtime.Module.deserialize(_ENGINE, kept)
    try:
        module = wasmtime.Module(_ENGINE, text)
    except wasmtime.WasmtimeError as error:
        if "too many" not in str(error) and "exceed" not in str(error):
            raise
        raise TenfootError(TOO_LONG) from None
    cache.keep("compiled", mark, module.serialize(), began)
    return module


class Instance:
    def __init__(self, text: str) -> None:
        self._store, module = wasmtime.Store(_ENGINE), _compiled(text)
        try:
            instance = wasmtime.Instance(self._store, module, [])
        except wasmtime.WasmtimeError:
            raise TenfootError(NO_ROOM, FewerThreads()) from None
        self._exports: dict[str, Any] = dict(instance.exports(self._store))
        # It never grows, so it never moves.
        self._memory = memoryview(self._exports["memory"].get_buffer_ptr(self._store)).cast("B")

    def get(self, name: str) -> int:
        return int(self._exports[name].value(self._store))

    def read(self, start: int, end: int) -> bytes:
        return bytes(self._memory[start:end])

    def write(self, start: int, data: bytes) -> None:
        self._memory[start : start + len(data)] = data

    def call(self, name: str) -> bool:
        """Whether it ran to its end, or stopped itself."""
        try:
            self._exports[name](self._store)
        except wasmtime.Trap as trap:
            if trap.trap_code == wasmtime.TrapCode.STACK_OVERFLOW:
                raise TenfootError(TOO_DEEP) from None
            if trap.trap_code != wasmtime.TrapCode.UNREACHABLE:
                raise
            return False
        return True
