"""Makes a link, and the comment that goes around it."""

from typing import NamedTuple

from tenfoot.tables.ratings import summarise
from tenfoot.web.addresses import fields_in
from tenfoot.web.kept import fingerprint
from tenfoot.web.needs import Needs
from tenfoot.web.pages import DRAWN_SEED
from tenfoot.web.sharing.links import Shared, packed
from tenfoot.web.sharing.subjects import subject_at
from tenfoot.web.site.hosted import Site

# Never the address by which a phone came, which is the user's own business.
_A_DESK = "http://127.0.0.1:8010"


class Sent(NamedTuple):
    shared: Shared
    link: str
    comment: str


def sent(address: str, remarks: str, site: Site | None) -> Sent:
    subject, needs = subject_at(address), Needs()
    subject.note_needs(needs)
    at_the_site = {place for place, data in needs.files.items() if site and site.files.get(place) == data}
    shared = Shared(
        address,
        remarks,
        {place: data.decode("latin-1") for place, data in needs.files.items() if place not in at_the_site},
        {place: fingerprint(data) for place, data in needs.files.items() if place in at_the_site},
        subject.rated(),
        site.address if site and at_the_site else "",
    )
    link = f"{site.address + '#' if site else _A_DESK}/link/{packed(shared)}"
    fields, about = dict(fields_in(address)), f"{subject.words}."
    if seed := fields.get("seed", "").strip() or fields.get(DRAWN_SEED):
        about += f" Seed {seed}."
    if shared.rated:
        overall = summarise(shared.rated.verdicts).overall
        about += f" Clunkers: {overall.clunkers} of {overall.rated}."
    return Sent(shared, link, f"{remarks}\n\n{about}\n{link}".strip())
