"""Published sites on a plain file host, in a real browser."""

import gzip
import zipfile

import pytest
from folders import keep
from hosts import SitePage
from playwright.sync_api import expect

from tenfoot.web.site import fetching

DEADLY = '''"""Deadly <blows>"""
builds_on("bx")
extra: int = 8
@replaces
def wound(target, damage, source):
    """Every wound is {extra} worse."""
    usual(target, damage + extra, source)
'''
SAMPLED = [
    "/rules/bx/fight?argument.party=4+fighter+2&argument.monsters=2d6+goblins&with=shields&how=playtest&runs=20000",
    "/rules/bx/fight?argument.party=cleric+3&argument.monsters=2+ghouls&how=play",
    "/dice?dice=200d%25dl9",
    "/tables/kept/wonders?times=9",
]


def awake(profile, address):
    page = SitePage(profile.new_page(), address)
    page.goto("/")
    return page


def answer_on(page, address):
    page.goto(address)
    expect(page.locator("#answer .small-print").first).to_be_attached()
    expect(page.locator("[data-work]")).to_have_count(0)
    return page.locator("#answer").inner_text()


@pytest.fixture
def post(hosted, cli, home, tmp_path):
    keep(home, {"rules/unpublished.rules": "def twist():\n    return 1\n"})
    (tmp_path / "deadly.rules").write_text(DEADLY)
    book, folder = tmp_path / "deadly.rules", hosted.folder / tmp_path.name
    question = f"bx:attack 'fighter 1' orc --try {book}"
    assert cli(f'publish {book} wonders --odds "{question}" -o {folder}').exit_code == 0
    return f"{hosted.address}/{folder.name}/"


def test_a_post_is_whole_without_scripts_and_holds_nothing_else(browser, hosted, post, tmp_path):
    with browser.new_context(java_script_enabled=False) as plain:
        page, sizes = plain.new_page(), []
        page.on("response", lambda response: sizes.append(int(response.headers["content-length"])))
        page.goto(post)
        for words in (
            "Deadly <blows>",
            "is 8 worse",
            '"killed" from 25.00% to 40.00%',
            "An example",
            "Gyro-",
        ):
            expect(page.locator("article")).to_contain_text(words)
        assert page.locator("article button").count() == 0
        assert sum(sizes) < 300_000
    own = [path.read_bytes() for path in (hosted.folder / tmp_path.name).iterdir() if path.is_file()]
    assert not any(word in data for data in own for word in (b"unpublished", str(tmp_path).encode()))


def test_a_reader_tries_a_post_in_a_blog_and_the_author_replays_her_link(profile, hosted, post, tmp_path):
    blog = hosted.folder / f"{tmp_path.name}.html"
    blog.write_text(f'<iframe src="{post}" width="900" height="800"></iframe>')
    tab, hosted.asked_for[:] = profile.new_page(), []
    tab.route("**/rest.pack.bin", lambda request: request.abort())  # The first answer must not need it.
    tab.goto(f"{hosted.address.replace('127.0.0.1', 'localhost')}/{blog.name}")
    site = tab.frame_locator("iframe")
    site.locator(".to-try a", has_text="Attack").first.click()
    page = site.frame_locator("iframe.shown")
    expect(page.locator(".verdicts")).to_contain_text("from 25.00% to 40.00%")
    fetched = [hosted.folder / path[1:] for path in set(hosted.asked_for)]
    assert sum(len(gzip.compress(path.read_bytes())) for path in fetched if path.is_file()) < 20_000_000

    tab.unroute_all()
    page.get_by_label("Target", exact=True).fill("orc (ac=9)")
    expect(page.locator(".verdicts")).to_contain_text("to 55.00%")
    page.get_by_role("link", name="Share", exact=True).click()
    link = page.locator("#comment").inner_text().split()[-1]
    assert link.startswith(post) and len(link) < 500
    author = SitePage(profile.new_page(), post)
    author.tab.goto(link)
    expect(author.locator(".verdicts")).to_contain_text("to 55.00%")

    author.stored({"rules/deadly.rules": DEADLY.replace("8", "1")})
    author.goto("/rules/deadly")
    author.get_by_role("button", name="Go back to the author’s").click()
    expect(author.locator("main")).to_contain_text("deadly.rules")
    assert [place.partition(" ")[0] for place in author.stored()] == ["discarded/deadly"]


def test_a_seed_gives_the_same_figures_on_the_desk_and_on_a_site(profile, hosted, page):
    site = awake(profile, hosted.bench)
    for address in SAMPLED:
        assert answer_on(site, f"{address}&seed=11") == answer_on(page, f"{address}&seed=11"), address


def test_the_workbench_fetches_nothing_twice_and_works_offline(profile, hosted):
    page = awake(profile, hosted.bench)
    page.tab.locator("body[data-stage=kept]").wait_for()
    hosted.asked_for.clear()
    page.reload()
    assert "Mean 7," in answer_on(page, "/dice?dice=2d6")
    assert {path.rpartition("/")[2] for path in hosted.asked_for} <= {"", "tenfoot-offline.js"}
    hosted.is_down = True
    try:
        page.reload()
        page.goto("/print?with=shields&make=")
        with page.expect_download() as download:
            page.get_by_role("link", name="PDF").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
    finally:
        hosted.is_down = False


def test_a_site_is_published_from_the_workbench_and_keeps_its_data_apart(
    profile, hosted, tmp_path, client, home
):
    page = awake(profile, hosted.bench)
    page.stored({"rules/deadly.rules": DEADLY, "rules/unpublished.rules": "def twist():\n    return 1\n"})
    page.goto("/rules/deadly")
    page.get_by_role("link", name="Publish").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="The site, as a zip file").click()
    with zipfile.ZipFile(download.value.path()) as made:
        made.extractall(hosted.folder / tmp_path.name)
    hers = awake(profile, f"{hosted.address}/{tmp_path.name}/")
    assert "40.00%" in answer_on(hers, "/rules/deadly/attack?argument.attacker=fighter+1&argument.target=orc")
    hers.goto("/rules/unpublished")
    expect(hers.get_by_role("alert")).to_contain_text("There is no book")

    page.goto("/carry")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download everything").click()
    client.post("/carry", files={"file": ("all.zip", download.value.path().read_bytes())})
    assert (home / "rules/deadly.rules").read_text() == DEADLY
    (home / "rules/deadly.rules").write_text(DEADLY.replace("8", "9"))
    (tmp_path / "back.zip").write_bytes(client.get("/carry/file").content)
    page.get_by_label("The file").set_input_files(tmp_path / "back.zip")
    page.get_by_role("button", name="Bring it in").click()
    expect(page.get_by_role("status")).to_contain_text("replaces yours")
    assert "= 9" in page.stored()["rules/deadly.rules"]


def test_storage_that_is_full_or_refused_is_said_and_nothing_seems_kept(profile, hosted):
    page = awake(profile, hosted.bench)
    session = profile.new_cdp_session(page.tab)
    page.goto("/write/new")
    session.send("Storage.overrideQuotaForOrigin", {"origin": hosted.address, "quotaSize": 1})
    page.get_by_label("Name", exact=True).fill("mine")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("storage is full")
    page.tab.evaluate("void (indexedDB.open = () => { throw new DOMException('', 'SecurityError'); })")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("will not let this site store")
    page.goto("/rules/mine")
    expect(page.get_by_role("alert")).to_contain_text("There is no book")


def test_a_browser_that_is_too_old_is_told_and_gets_the_post(profile, post):
    profile.add_init_script("delete self.DecompressionStream")
    (tab := profile.new_page()).goto(post)
    expect(tab.get_by_text("This browser is too old")).to_be_visible()
    expect(tab.locator("article")).to_contain_text("40.00%")
    expect(tab.locator(".to-try")).to_be_hidden()


def test_a_failed_fetch_says_why_and_leaves_nothing(said, tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    message = said(f"publish -o {tmp_path / 'site'}", 2)
    assert "Could not fetch the runtime" in message and "No matching distribution" in message
    assert not [path for path in tmp_path.rglob("*") if path.is_file() or path.name == "site"]


def test_somebody_elses_site_is_not_written_over(said, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "that Tenfoot did not write" in said(f"publish -o {tmp_path}", 2)
