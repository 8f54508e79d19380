"""A pytest plug-in that opens pages from files in headless Chromium, with no network. PYTEST_DONT_REWRITE"""

import shutil

import pytest

_COLLISIONS = """([selector, frame]) => {
  const boxes = [...document.querySelectorAll(selector)].flatMap((owner) => {
    const text = document.createRange();
    text.selectNodeContents(owner);
    return [...text.getClientRects()].filter((box) => box.width).map((box) => ({ owner, box }));
  });
  const found = [];
  for (const [index, { owner, box }] of boxes.entries()) {
    const edge = owner.closest(frame).getBoundingClientRect();
    const beyond = Math.max(edge.left - box.left, box.right - edge.right, edge.top - box.top, box.bottom - edge.bottom);
    if (beyond > 1) found.push(`cut off: ${owner.textContent}`);
    for (const { owner: other, box: near } of boxes.slice(0, index)) {
      const across = Math.min(box.right, near.right) - Math.max(box.left, near.left);
      const down = Math.min(box.bottom, near.bottom) - Math.max(box.top, near.top);
      if (other !== owner && across > 1 && down > 3) found.push(`${owner.textContent} overlaps ${other.textContent}`);
    }
  }
  return boxes.length ? found : ["nothing is drawn"];
}"""


def collisions(page, selector, frame):
    """The texts that `selector` picks which overlap one another or leave the `frame` around them."""
    return page.evaluate(_COLLISIONS, [selector, frame])


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("no Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(chromium, tmp_path):
    """A function that shows a document. The test fails on any console message, script error, dialog or request."""
    page = chromium.new_page(offline=True, viewport={"width": 1280, "height": 800})
    page.set_default_timeout(20_000)
    trouble = []
    for event in "console", "pageerror", "dialog":
        page.on(event, lambda what: trouble.append(str(what)))
    page.on("request", lambda request: request.url.startswith(tmp_path.as_uri()) or trouble.append(request.url))

    def show(text, suffix=".html"):
        path = tmp_path / f"page{suffix}"
        path.write_text(text, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not trouble, trouble
