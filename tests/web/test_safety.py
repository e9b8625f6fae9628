"""Who may use the page, what a request may name, and how much it may send."""

import re

import pytest
from starlette.testclient import TestClient

from tenfoot.campaign.store import fresh_id
from tenfoot.web.safety import LARGEST_BODY
from tenfoot.web.serving import Lan, create_app

PATHS = ["/", "/dice?dice=d6", "/static/tenfoot.css", "/campaigns", "/write", "/work/x", "/no-such-page"]
HOSTILE = '<script>alert(1)</script>"><img src=x onerror=alert(1)>'


@pytest.mark.parametrize("path", PATHS)
def test_a_foreign_host_or_origin_is_refused_on_every_path(client, path):
    for host in ("evil.example", "127.0.0.1.evil.example", "localhost:80@evil.example", ""):
        assert client.get(path, headers={"Host": host}).status_code == 400
    for origin in ("http://evil.example", "null", "http://127.0.0.1:9", "https://127.0.0.1"):
        assert client.post(path, headers={"Origin": origin}).status_code == 403
    borrowed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}
    assert client.get(path, headers=borrowed).status_code == 403
    assert "default-src 'none'" in client.get(path).headers["Content-Security-Policy"]


def test_on_a_network_nothing_works_without_the_secret():
    app = create_app(Lan("192.168.1.5", 8010, "open-sesame"))
    for host in ("192.168.1.5:8010", "127.0.0.1:8010"):
        phone = TestClient(app, base_url=f"http://{host}")
        for path in (*PATHS, "/phone", "/?key=open-sesam", "/?key="):
            assert phone.get(path).status_code == phone.post(path).status_code == 403
        welcomed = phone.get("/?key=open-sesame")
        assert welcomed.status_code == 200 and "key" not in str(welcomed.url)
        shown = phone.get("/phone").text
        assert "http://192.168.1.5:8010/?key=open-sesame" in shown and "data:image/svg+xml" in shown


def test_a_request_cannot_name_a_file(client, tmp_path):
    (tmp_path / "secret.rules").write_text('"""Hidden words"""\nbuilds_on("bx")\n')
    (tmp_path / "secret.txt").write_text("1 Hidden words HD 1 AC 5 1d6\n2 Hidden words HD 1 AC 5 1d6")
    names = ["secret", "secret.rules", "secret.txt", "../secret", str(tmp_path / "secret.rules")]
    for name in names:
        step = name.replace("/", "%2F")
        asked = [
            *(
                client.get(f"{at}/{step}")
                for at in ("/rules", "/write/kept", "/tables/kept", "/monsters/kept")
            ),
            *(client.get("/rules/bx/attack", params={key: name}) for key in ("with", "monsters")),
            *(
                client.get("/print", params={"make": "", key: name})
                for key in ("with", "table", "roll", "monsters")
            ),
            *(client.get("/monsters/rank", params={key: name}) for key in ("book", "with", "monsters")),
            client.get("/print", params={"odds": f"/rules/{step}/fight"}),
            client.get("/write/new", params={"copy": name}),
            client.get("/monsters/picker", params={"book": name, "kind": "Creature"}),
            client.post("/write", data={"copied": name, "name": "x", "text": ""}),
        ]
        assert {(response.status_code, "Hidden words" in response.text) for response in asked} == {
            (404, False)
        }


@pytest.mark.parametrize("name", ["../out", "a/b", "a\\b", ".hidden", "con", "x" * 61, "", "a\0b"])
def test_nothing_is_saved_under_a_name_that_is_not_plain(visit, tmp_path, name):
    for path, do in (("/write", "save"), ("/tables/new", "keep")):
        page = visit(path, {"name": name, "text": "1 a\n2 b", "do": do})
        assert page.status == 400 and page.select_one("[role=alert]")
        assert page.textarea.text.strip() == "1 a\n2 b"
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_body_past_the_limit_is_refused_whether_or_not_it_declares_its_length(client):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    body = b"a=" + b"x" * LARGEST_BODY
    assert client.post("/write", content=body, headers=form).status_code == 413
    assert client.post("/write", content=iter([body]), headers=form).status_code == 413


def test_a_long_campaign_is_not_too_large_to_import(client):
    client.post("/campaigns/new", data={"id": (first := fresh_id()), "name": "Long", "game": "bx"})
    padded = client.get(f"/campaigns/{first}/export").content + b" " * 2 * LARGEST_BODY
    imported = client.post(
        "/campaigns", data={"id": (second := fresh_id())}, files={"file": ("a.json", padded)}
    )
    assert imported.status_code == 200 and imported.url.path == f"/campaigns/{second}"


def test_users_text_stays_text(visit):
    book = f"""'{HOSTILE}'
def shout() -> str:
    '{HOSTILE}'
    say('{HOSTILE}')
    tally('{HOSTILE}')
    return '{HOSTILE}'
"""
    pages = [
        visit("/write", {"name": "loud", "text": book, "do": "save"}),
        visit("/tables/new", {"name": "loud", "text": f"d2,x\n1,a < b & {HOSTILE}\n2,b", "do": "read"}),
        visit("/monsters/new", {"name": HOSTILE, "text": f"{HOSTILE} HD 1 AC 5", "do": "read"}),
        visit("/rules"),
        visit("/rules/loud"),
        visit("/rules/loud/shout"),
        visit("/rules/loud/shout", how="play"),
        visit("/dice", dice=f"d6 # {HOSTILE}"),
        visit("/rules/bx/attack", **{"argument.attacker": HOSTILE, "set.bx.targets": HOSTILE}),
        visit("/print", title=HOSTILE, make="", **{"with": "loud"}),
    ]
    for page in pages:
        assert "alert(1)" in str(page)
        assert not page.select("img, [onerror], script:not([src])")


@pytest.mark.parametrize("junk", ["", "-1", "9" * 5000, "²", "\0", "1..", "0:x", "%"])
def test_no_junk_in_any_field_crashes_a_page(client, junk):
    fields = {
        "/dice": ["dice", "times", "seed"],
        "/dice/sixes": ["die", "seed"],
        "/rules/bx/attack": ["argument.target", "set.bx.morale", "set.bx.x", "try", "how", "runs", "example"],
        "/tables/kept/wonders": ["table", "column", "times", "modifier", "dice", "how"],
        "/tables/kept/wonders/rate": ["table", "column"],
        "/write/new": ["copy", "rule"],
        "/print": ["odds", "paper"],
    }
    for path, names in fields.items():
        for name in names:
            response = client.get(
                path, params={"dice": "d6", name: junk} if path == "/dice" else {name: junk}
            )
            assert response.status_code in (200, 400, 404), (path, name)
            assert not re.search("fault in Tenfoot|Traceback", response.text), (path, name)
