"""The engine for a new site: from the desk's cache, or from the site in which this is running."""

import json
import sys
from collections.abc import Callable

if sys.platform == "emscripten":
    from tenfoot.web.browser.packs import fetched

    def engine_name(tell: Callable[[str], object]) -> str:
        from browser import engine

        return str(engine)

    def engine_files() -> dict[str, bytes]:
        from browser import sizes

        return {**fetched(json.loads(sizes)), "sizes.json": sizes.encode()}

else:
    from tenfoot.web.site.building import built

    def engine_name(tell: Callable[[str], object]) -> str:
        """Its folder in a site. The name changes with what it holds, so a browser may keep that for good."""
        return f"tenfoot-{built(tell).name}"

    def engine_files() -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in sorted(built(str).iterdir())}
