"""The server's page, in Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.serving import Swapper, serving

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    # No name resolves, so the page can reach nothing but its own server.
    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)


@contextmanager
def opened(browser, model, token=None):
    phone = {"width": 320, "height": 640}
    context = browser.new_context(viewport=phone, permissions=["clipboard-read", "clipboard-write"])
    with serving(model, token) as url, context:
        page, asked, faults = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(url)
        expect(page.get_by_label("Into").locator("option")).to_have_text(["bad", "<b>good</b>"])
        yield page
    assert all(address.startswith(url) for address in asked) and not faults


def send(page, text):
    page.get_by_label("Your text").fill(text)
    page.keyboard.press("Control+Enter")


def test_the_keyboard_alone_rewrites_and_copies_an_alternative(browser):
    model = Swapper()
    with opened(browser, model) as page:
        page.keyboard.type("The tea is bad, Zoë.")
        for key in ["Tab", "ArrowDown", "Tab", "Tab", "ArrowRight", "Tab", "Enter"]:
            page.keyboard.press(key)
        expect(page.locator("ins")).to_have_text(["good", "very nice"])
        expect(page.locator("del")).to_have_text(["bad", "bad"])
        expect(page.locator(".quality")).to_have_text(["Quality 0.80", "Quality 0.45"])
        for key in ["Tab", "Tab", "Enter"]:
            page.keyboard.press(key)
        expect(page.get_by_role("status")).to_have_text("Copied.")
        assert page.evaluate("navigator.clipboard.readText()") == "The tea is very nice, Zoë."
    assert (model.options[0]["to"], model.options[0]["strength"]) == ("<b>good</b>", 0.55)


def test_markup_stays_text_and_a_long_word_fits_a_phone(browser):
    text = "<script>document.title = 1</script><img src=x onerror=alert(1)> " + "w" * 200
    with opened(browser, Swapper()) as page:
        send(page, f"{text} bad")
        expect(page.locator(".text").first).to_have_text(f"{text} badgood")
        assert page.locator("main script, main img, main b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_it_shows_that_it_waits_and_why_there_is_no_rewrite(browser):
    model = Swapper()
    model.may_go_on.clear()
    with opened(browser, model) as page:
        send(page, "tea")
        expect(page.get_by_role("status")).to_have_text("Rewriting…")
        model.may_go_on.set()
        expect(page.get_by_role("status")).to_contain_text("already has that style")
        send(page, "a" * 20_001)
        expect(page.get_by_role("alert")).to_contain_text("at most 20000 characters")
        page.context.set_offline(True)
        send(page, "tea")
        expect(page.get_by_role("alert")).to_contain_text("does not answer")


def test_it_asks_for_the_token(browser):
    with opened(browser, Swapper(), "open") as page:
        expect(page.get_by_label("Token")).to_be_hidden()
        send(page, "bad tea")
        expect(page.get_by_label("Token")).to_be_focused()
        page.keyboard.type("open\n")
        expect(page.locator("ins").first).to_have_text("good")
        expect(page.get_by_role("alert")).to_be_empty()
