"""The user's folder, which here is only memory, as the pieces in which the browser stores it.

A file is cut into pieces so that a step of a long campaign stores little more than itself.
"""

from collections import defaultdict
from collections.abc import Mapping

from tenfoot.files import user_folder

_PIECE = 128 * 1024


def files_in_folder(pattern: str = "**/*") -> dict[str, bytes]:
    home = user_folder()
    return {str(path.relative_to(home)): path.read_bytes() for path in home.glob(pattern) if path.is_file()}


def lay_out(files: Mapping[str, bytes]) -> None:
    """Make the folder hold these and no others."""
    there = files_in_folder()
    for name in there.keys() - files.keys():
        (user_folder() / name).unlink()
    for name, data in files.items():
        if there.get(name) != data:
            (user_folder() / name).parent.mkdir(parents=True, exist_ok=True)
            (user_folder() / name).write_bytes(data)


class Home:
    """What is stored, laid over the files that the site came with."""

    def __init__(self, published: Mapping[str, bytes]) -> None:
        self._published = published
        self._stored: dict[str, bytes] = {}

    def restore(self, pieces: Mapping[str, bytes]) -> None:
        self._stored, parts = dict(pieces), defaultdict(list)
        for key in sorted(pieces):
            parts[key.rpartition("#")[0]].append(pieces[key])
        lay_out({**self._published, **{name: b"".join(each) for name, each in parts.items()}})

    def changes(self) -> tuple[dict[str, bytes], list[str]]:
        """The pieces to store and those to forget. If that fails, `restore` must follow."""
        files, before = files_in_folder(), self._stored
        self._stored = {
            f"{name}#{start // _PIECE:06}": data[start : start + _PIECE]
            for name, data in files.items()
            if self._published.get(name) != data
            for start in range(0, len(data) or 1, _PIECE)
        }
        if self._published.keys() - files.keys():
            lay_out({**self._published, **files})
        changed = {key: piece for key, piece in self._stored.items() if before.get(key) != piece}
        return changed, list(before.keys() - self._stored.keys())
