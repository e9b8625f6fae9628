"""Gives each route what its parameters name, and runs it where it may take its time.

A parameter is `request`, `desk`, `form` (what was posted), a part of the path, or a field of the query.
FastAPI would do this, but it rests on a compiled library, which a browser's ready-made Python cannot hold.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tenfoot.web.safety import LARGEST_BODY

_MOST_FIELDS = 20_000

Handler: TypeAlias = Callable[..., Response]


class Router:
    def __init__(self, prefix: str = "") -> None:
        self.prefix = prefix
        self.routes: list[Route] = []

    def get(self, path: str) -> Callable[[Handler], Handler]:
        return partial(self._add, "GET", path)

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return partial(self._add, "POST", path)

    def _add(self, method: str, path: str, handler: Handler) -> Handler:
        wanted = inspect.signature(handler).parameters

        async def endpoint(request: Request) -> Response:
            async with request.form(max_files=1, max_fields=_MOST_FIELDS, max_part_size=LARGEST_BODY) as form:
                at_hand: dict[str, Any] = {**request.query_params, **request.path_params}
                at_hand.update(request=request, desk=request.app.state.desk, form=form)
                return await run_in_threadpool(handler, **{n: at_hand[n] for n in wanted if n in at_hand})

        self.routes.append(Route(self.prefix + path, endpoint, methods=[method]))
        return handler
