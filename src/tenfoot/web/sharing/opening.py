"""Answers a link's question with the link's own files, which stay apart from the user's."""

import os
from dataclasses import replace
from pathlib import PurePosixPath

from tenfoot.books.contents import contents_of
from tenfoot.errors import TenfootError, listed
from tenfoot.files import read_bytes, user_folder
from tenfoot.language.shelf import SUFFIX
from tenfoot.web.kept import fingerprint
from tenfoot.web.parcels import only_these
from tenfoot.web.rendering import fragment
from tenfoot.web.sharing.links import Shared
from tenfoot.web.sharing.subjects import subject_at
from tenfoot.web.tasks import Answer, Tell


def replayed(shared: Shared, address: str, tell: Tell) -> Answer:
    """`address` is the link's own, or that of an example of its answer."""
    borrowed = _borrowed(shared)
    changed = [place for place, data in borrowed.items() if fingerprint(data) != shared.rests_on[place]]
    with only_these({**borrowed, **shared.files}) as home:
        try:
            subject = subject_at(address)
            answer = subject.task(tell) if subject.task else Answer()
            places = map(PurePosixPath, shared.texts if address == shared.address else ())
            books = [contents_of(each.stem) for each in places if each.match(f"rules/*{SUFFIX}")]
        except TenfootError as error:
            raise TenfootError(str(error).replace(f"{home}{os.sep}", "")) from None
    opening = fragment("answers/link.html", books=books, changed=changed)
    return replace(answer, opening=opening + answer.opening)


def lacking_for(shared: Shared) -> list[str]:
    return [place for place in shared.rests_on if not (user_folder() / place).is_file()]


def _borrowed(shared: Shared) -> dict[str, bytes]:
    if lacking := lacking_for(shared):
        raise TenfootError(
            f"This link needs {listed(lacking)}, which its site has and this Tenfoot does not. "
            f"Open it there: {shared.site}"
        )
    return {place: read_bytes(user_folder() / place) for place in shared.rests_on}
