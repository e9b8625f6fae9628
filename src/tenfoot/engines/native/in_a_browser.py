"""Runs a module in the browser's own WebAssembly, through `web/site/shell/modules.js`."""

from tenfoot.engines.native.stops import NO_ROOM, TOO_DEEP, TOO_LONG
from tenfoot.errors import TenfootError

_REFUSALS = {"too long": TOO_LONG, "no room": NO_ROOM}


class Instance:
    def __init__(self, text: str) -> None:
        from browser import instantiate

        self._made = instantiate(text)
        if isinstance(self._made, str):
            raise TenfootError(_REFUSALS[self._made])

    def get(self, name: str) -> int:
        return int(self._made.numberIn(name))

    def read(self, start: int, end: int) -> bytes:
        return bytes(self._made.bytes(start, end).to_bytes())

    def write(self, start: int, data: bytes) -> None:
        self._made.bytes(start, start + len(data)).assign(data)

    def call(self, name: str) -> bool:
        """Whether it ran to its end, or stopped itself."""
        ending = self._made.call(name)
        if ending == "too deep":
            raise TenfootError(TOO_DEEP)
        return bool(ending == "ended")
