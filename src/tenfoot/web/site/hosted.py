"""What a published site knows of itself, and the file in which that travels."""

import base64
import json
from collections.abc import Mapping
from dataclasses import field

from tenfoot.files import user_folder
from tenfoot.frozen import frozen


@frozen
class Site:
    title: str = ""
    """That of its post. The whole workbench has none."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The author's, by their places in a user's folder."""
    address: str = ""

    def changed_here(self) -> list[str]:
        """The author's files of which the reader has a version of her own."""
        paths = {user_folder() / place: data for place, data in self.files.items()}
        return [path.name for path, data in paths.items() if path.is_file() and path.read_bytes() != data]

    def as_json(self) -> bytes:
        files = {name: base64.b64encode(data).decode() for name, data in self.files.items()}
        return json.dumps({"title": self.title, "files": files}).encode()


def read_site(address: str, data: bytes) -> Site:
    read = json.loads(data)
    return Site(
        read["title"], {name: base64.b64decode(text) for name, text in read["files"].items()}, address
    )
