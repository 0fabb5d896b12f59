"""What a reader does to a page."""

from playwright.sync_api import expect


def press(box, name):
    box.get_by_role("button", name=name, exact=True).click()


def run(box):
    """Runs a cell to its end, and gives its status line."""
    press(box, "Run")
    expect(box.locator(".lp-primary")).to_have_text("Run")
    return box.get_by_role("status").inner_text()


def rewrite(box, code):
    press(box, "Edit")
    box.get_by_role("textbox").fill(code)


def output(box):
    return box.locator(".lp-results").inner_text()


def answer(form, text):
    form.get_by_role("textbox").fill(text)
    press(form, "Check")
    return form.get_by_role("status").inner_text()


def open_solutions(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
