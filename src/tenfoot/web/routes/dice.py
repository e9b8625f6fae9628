"""The dice page, and the charts that make any die from d6s."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from tenfoot.dice.present_sixes import chart_blocks, present_chart_rolls
from tenfoot.dice.throwing import USUAL_SET, d6_chart, roll_from_d6s
from tenfoot.errors import TenfootError
from tenfoot.web.answers import dice
from tenfoot.web.pages import seed_in, text_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.work import Desk

router = Router("/dice")


@router.get("")
def show(request: Request, desk: Desk) -> Response:
    texts = dice.texts_asked(query := request.query_params)
    work = desk.attempt(request, partial(dice.task_for, query)) if texts else None
    status = work.status if work else 200
    return page(request, "dice.html", status, work=work, texts=texts, most=dice.MOST_OVERLAID)


@router.get("/sixes")
def from_d6s(request: Request) -> Response:
    die = text_in(request.query_params, "die").strip() or "d20"
    shown = partial(page, request, "sixes.html", die=die, usual=USUAL_SET)
    try:
        chart = d6_chart(die)
        seed = seed_in(request.query_params)
        rolls = roll_from_d6s([chart], 1, seed)
    except TenfootError as error:
        return shown(400, error=error)
    return shown(error=None, blocks=[*present_chart_rolls(rolls, seed).body, chart_blocks(chart)])
