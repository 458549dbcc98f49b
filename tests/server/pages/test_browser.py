"""The site in Chromium, behind a reverse proxy under a path prefix. Any console error fails a test."""

import http.client
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from support.pages import PREFIXES
from support.server import Server

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)

PREFIX = "/kb/one"
MARKUP = "<img src=x onerror=console.error(1)><script>console.error(2)</script>"
HOSTILE = f"""{PREFIXES}
e:Trap rdfs:label "Trap {MARKUP}" ; p:instanceOf "{MARKUP}" ; p:see "javascript:console.error(3)", e:Long, e:Cairo,
    <javascript:console.error(4)> ; p:%3Cb%3E "\\"'>{MARKUP}"@en .
e:Long rdfs:label "Trap{"x" * 10000}" ; p:note "{"y" * 10000}" .
e:Cairo rdfs:label "القاهرة (مدينة)" .
{" ".join(f"e:Fan{i} p:likes e:Trap ." for i in range(150))}
"""


class Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith(PREFIX + "/"):
            self.send_error(404)
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        connection = http.client.HTTPConnection("127.0.0.1", self.server.target_port)
        connection.request(self.command, self.path.removeprefix(PREFIX), body, dict(self.headers))
        reply = connection.getresponse()
        self.send_response(reply.status)
        for name, value in reply.getheaders():
            if name not in ("Transfer-Encoding", "Connection"):
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.read())
        connection.close()

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def recording(pytestconfig):
    return pytestconfig.rootpath / "demo/vannevar-bush.jsonl"


@pytest.fixture(scope="module")
def kb(gptkb, tmp_path_factory, recording):
    folder = tmp_path_factory.mktemp("browser")
    gptkb("crawl", folder / "kb", "Vannevar Bush", "--replay", recording, "--max-entities", 100)
    (folder / "hostile.ttl").write_text(HOSTILE)
    gptkb("load", folder / "kb", folder / "hostile.ttl")
    return folder / "kb"


@pytest.fixture(scope="module")
def root(gptkb, kb):
    with Server(gptkb, kb) as server, ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.target_port = server.port
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}{PREFIX}/"
        proxy.shutdown()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or "chromium")


@pytest.fixture
def page(browser, root):
    problems = []
    with browser.new_context(base_url=root) as context:
        context.on("console", lambda message: message.type == "error" and problems.append(message.text))
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("request", lambda request: request.url.startswith(root) or problems.append(request.url))
        yield context.new_page()
    assert not problems


def heading(page):
    return expect(page.locator("h1"))


def test_search_by_keyboard_and_follow_links(page):
    page.goto("")
    page.get_by_role("combobox").press_sequentially("vann bu")
    expect(page.get_by_role("option").first).to_contain_text("Vannevar Bush")
    page.wait_for_load_state("networkidle")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    heading(page).to_have_text("Vannevar Bush")
    page.locator("#statements").get_by_role("link", name="Memex").click()
    heading(page).to_have_text("Memex")
    page.locator("#neighbourhood").get_by_role("link", name="Vannevar Bush").first.click()
    page.locator(".chips").get_by_role("link", name="engineer").click()
    expect(page.locator("#instances")).to_contain_text("Vannevar Bush")


def test_hostile_text_stays_text_and_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in "entity/Long", "search?q=trap", "prop/see", "class/", "", "statistics", "entity/Trap":
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert page.locator('main img, main script, a[href^="javascript"]').count() == 0, path
    heading(page).to_have_text(f"Trap {MARKUP}")
    assert page.locator("#statements").get_by_text("القاهرة").evaluate("node => node.matches(':dir(rtl)')")
    page.get_by_role("combobox").fill("trap img")
    expect(page.get_by_role("option")).to_contain_text(MARKUP)


def test_page_through_a_list(page):
    page.goto("entity/Trap")
    page.get_by_role("link", name="all 150").click()
    expect(page.locator("tbody tr")).to_have_count(100)
    page.get_by_role("link", name="Next").click()
    expect(page.locator("tbody tr")).to_have_count(50)


def test_run_an_example_then_share_and_download_it(page):
    page.goto("query")
    page.get_by_role("link", name="All facts about an entity").click()
    memex = page.locator("#editor .rows").get_by_role("link", name="Memex")
    expect(memex).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "entity/Memex" in download.value.path().read_text()
    shared = page.url
    page.evaluate("localStorage.clear()")
    page.goto(shared)
    memex.click()
    heading(page).to_have_text("Memex")


def test_complete_names_and_show_hostile_results(page):
    page.goto("query")
    page.locator(".CodeMirror").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text("SELECT * { ")
    for typed, name in ("gptkb:tra", "gptkb:Trap"), (" gptkbp:se", "gptkbp:see"):
        page.keyboard.insert_text(typed[:-1])
        page.keyboard.type(typed[-1])
        # Not by a click, after which the editor takes back the focus on a timer.
        expect(page.locator(".CodeMirror-hint-active")).to_have_text(name)
        page.keyboard.press("Enter")
        expect(page.locator(".CodeMirror-code")).to_contain_text(name)
    page.keyboard.insert_text(" ?value ; ?other ?text }")
    expect(page.locator(".CodeMirror")).to_contain_text("?text }")
    expect(page.locator(".CodeMirror")).to_contain_text("PREFIX gptkbp: <https://gptkb.org/prop/>")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#editor .rows")).to_contain_text(MARKUP)
    assert page.locator('#editor img, a[href^="javascript"]').count() == 0


def test_progress_is_live(gptkb, kb, page, recording):
    page.goto("")
    expect(page.locator("#progress")).to_contain_text("100 asked about")
    gptkb("crawl", kb, "--replay", recording, "--max-entities", 120)
    expect(page.locator("#progress")).to_contain_text("120 asked about")
