"""The pages that make a link, open one, and carry a user's work. Only a posted form stores anything."""

from datetime import date
from functools import partial

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.errors import TenfootError
from tenfoot.tables import ratings
from tenfoot.web import parcels
from tenfoot.web.addresses import changed
from tenfoot.web.pages import download, text_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.sharing import carrying
from tenfoot.web.sharing.links import LONGEST_REMARKS, code_in, unpacked
from tenfoot.web.sharing.opening import lacking_for, replayed
from tenfoot.web.sharing.sending import sent
from tenfoot.web.sharing.subjects import check_address
from tenfoot.web.work import Desk

router = Router()


@router.get("/share")
@router.post("/share")
def share(request: Request, form: FormData, at: str = "") -> Response:
    remarks = text_in(form, "remarks").strip()
    made = sent(at, remarks, request.app.state.site)
    return page(request, "share.html", sent=made, at=at, remarks=remarks, longest=LONGEST_REMARKS)


@router.get("/link")
def ask_for_a_link(request: Request) -> Response:
    return page(request, "paste_link.html", error=None, pasted="")


@router.post("/link")
def take_a_link(request: Request, form: FormData) -> Response:
    try:
        unpacked(code := code_in(text_in(form, "pasted")))
    except TenfootError as error:
        return page(request, "paste_link.html", 400, error=error, pasted=text_in(form, "pasted"))
    return RedirectResponse(f"/link/{code}", 303)


@router.get("/link/{code}")
def open_link(request: Request, desk: Desk, code: str, at: str = "", example: str = "") -> Response:
    shared = unpacked(code)
    check_address(shared.address)
    address = changed(at or shared.address, example=example) if example else at or shared.address
    work = None if shared.rated else desk.start(request, partial(replayed, shared, address))
    return page(
        request,
        "link.html",
        code=code,
        shared=shared,
        at=at,
        lacking=lacking_for(shared),
        work=work,
        standings=parcels.standings(shared.files),
        rated=shared.rated and ratings.summarise(shared.rated.verdicts).overall,
    )


@router.post("/link/{code}")
def keep(code: str) -> Response:
    shared = unpacked(code)
    check_address(shared.address)
    parcels.take_in(shared.files)
    if rated := shared.rated:
        ratings.merge(rated.subject, rated.reader, rated.verdicts)
    return RedirectResponse(shared.address, 303)


@router.get("/carry")
def offer_to_carry(request: Request) -> Response:
    return _carrying(request)


@router.get("/carry/file")
def carry_out() -> Response:
    return download(carrying.packed(), f"Tenfoot {date.today()}.zip")


@router.post("/carry")
def carry_in(request: Request, form: FormData) -> Response:
    try:
        if not (isinstance(upload := form.get("file"), UploadFile) and upload.filename):
            raise TenfootError("Choose the file that you downloaded from your other Tenfoot.")
        return _carrying(request, carrying.take_in(upload.file.read(), upload.filename[:80]))
    except TenfootError as error:
        return _carrying(request, error=error)


def _carrying(
    request: Request, arrived: carrying.Arrived | None = None, error: TenfootError | None = None
) -> Response:
    left = carrying.places()[1]
    return page(request, "carry.html", 400 if error else 200, arrived=arrived, error=error, left=left)
