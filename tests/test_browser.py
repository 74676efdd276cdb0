"""Every page of the built book, in a real browser with no network. Run by `make browser-test`."""

import re
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from playwright.sync_api import sync_playwright

from bookkit.paths import ROOT

pytestmark = pytest.mark.browser
HTML = ROOT / "_build" / "html"
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
PAGES = [TOC["root"], *(chapter["file"] for part in TOC["parts"] for chapter in part["chapters"])]
BROWSERS = "chromium", "chromium-browser", "google-chrome"
LITTER = re.compile(
    rf"Warning:|Traceback|\d+%\||array\(\[|np\.float|site-packages|/tmp/|{re.escape(str(ROOT))}/|\bnan\b"
)
RAW_MARKUP = re.compile(r"\\[a-z]{3,}\b|\\\(|\$\$|\{(doc|eq|numref|cite[:\w]*)\}|```")
PROSE = """() => {
    const article = document.querySelector('article').cloneNode(true);
    article.querySelectorAll('.cell_input, .highlight-python, code, mjx-container').forEach(e => e.remove());
    return article.textContent;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=HTML)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert path, f"Install a browser: none of {BROWSERS} is on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, site):
    """A phone's width. Anything logged as an error, or asked of another host, fails the test."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.route(re.compile(rf"^(?!{site})"), lambda route: (faults.append(route.request.url), route.abort()))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    yield page
    page.close()
    assert not faults


@cache
def anchors(path):
    return set(re.findall(r' id="([^"]+)"', path.read_text("utf-8")))


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_whole(page, site, name):
    page.goto(f"{site}/{name}.html")
    page.evaluate("() => window.MathJax?.startup?.promise")
    assert page.locator("article h1").count() == 1
    assert page.locator("article .math:not(:has(mjx-container)), mjx-merror").count() == 0
    prose = page.evaluate(PROSE)
    assert not LITTER.search(prose)
    assert not RAW_MARKUP.search(prose)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    images = page.eval_on_selector_all("article img", "all => all.map(i => [i.src, i.alt, i.naturalWidth])")
    assert [source for source, alt, width in images if " " not in alt or not width] == []
    assert page.locator("article figure:not(:has(figcaption .caption-number))").count() == 0

    for link in map(urlsplit, set(page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"))):
        if link.netloc == urlsplit(site).netloc:
            target = HTML / unquote(link.path).lstrip("/")
            assert target.is_file(), link.path
            assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()
    if not name.startswith("manual/"):
        assert page.locator("article a.download").count() == 1
        assert f"make run NB={name}" in " ".join(page.inner_text("article").split())


def test_search_finds_a_chapter(page, site):
    page.goto(f"{site}/search.html?q=Drosophila+clock")
    assert page.wait_for_selector("#search-results a[href^='inference_clock.html']").inner_text()
