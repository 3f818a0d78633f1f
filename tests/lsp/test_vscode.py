"""The packaged extension in code-server, in a browser. `SCREENSHOT=docs/images/editor.png` takes the picture."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.scratch import BIN, PROJECT, lacking, need

EXTENSION, NOTEPAD = PROJECT / "lsp/vscode", ".omc/notepads/shop/decisions.md"
PATIENCE = 180
SETTINGS = {
    "breadcrumbs.enabled": False,
    "chat.disableAIFeatures": True,
    "editor.fontSize": 15,
    "editor.minimap.enabled": False,
    "editor.wordBasedSuggestions": "off",
    "extensions.autoCheckUpdates": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
NOTES = """# Decisions

- [2026-04-01] Northwind: evaluating -> negotiating (offer received)
- [2026-04-03] Keep free shipping as it is in src/checkout.py#L7-L11
- [2026-04-08] Ask about the terms in [the draft](contract.md)
- [2026-04-10] ent_northwind의 제안을 17일까지 검토한다
"""


@pytest.fixture
def home():
    """Short, because a socket's path has a limit."""
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@pytest.fixture
def address(example, home):
    program = Path(need("code-server"))
    if not (EXTENSION / "node_modules").exists():
        lacking("run npm install in lsp/vscode")
    subprocess.run([need("npm"), "run", "--silent", "package"], cwd=EXTENSION, check=True)
    command = [program, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    environment = os.environ | {f"XDG_{name}_HOME": str(home / name) for name in ("CONFIG", "DATA", "CACHE")}
    # It needs the Node.js that it was installed with. With no gallery, it asks nothing of the network.
    environment |= {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}", "EXTENSIONS_GALLERY": "{}"}
    subprocess.run([*command, "--install-extension", EXTENSION / "knowlint.vsix"], env=environment, check=True)
    configure(home, "User", SETTINGS)
    configure(home, "Machine", {"knowlint.path": "/absent/knowlint"})
    example.write(".venv/.gitignore", "*\n")
    (example.root / ".venv/bin").symlink_to(BIN)
    example.write(NOTEPAD, NOTES)

    command += ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [*command, "--disable-workspace-trust"], env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        found = wait_for(lambda: re.search(r"listening on (http://\S+/)", (home / "log").read_text()))
        assert found, (home / "log").read_text()
        yield found[1]
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need("chromium"), timeout=PATIENCE * 1000)
        context = browser.new_context(viewport={"width": 1180, "height": 540})
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()
        browser.close()


def configure(home, scope, settings):
    (home / "data" / scope).mkdir(parents=True, exist_ok=True)
    (home / "data" / scope / "settings.json").write_text(json.dumps(settings))


def wait_for(read):
    deadline = time.monotonic() + PATIENCE
    while not (value := read()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return value


def eventually(act, locator, text):
    """The editor drops a gesture that comes while it is busy, so repeat it until it shows."""
    deadline = time.monotonic() + PATIENCE
    while True:
        act()
        try:
            return expect(locator.filter(has_text=text).first).to_be_visible(timeout=5000)
        except AssertionError:
            if time.monotonic() > deadline:
                raise


def centre_of(page, word):
    """Where a word of the open file is on the screen."""
    measure = """word => {
        const walker = document.createTreeWalker(document.querySelector('.view-lines') ?? document.head, 4);
        while (walker.nextNode()) {
            const at = walker.currentNode.data.indexOf(word), range = document.createRange();
            if (at < 0) continue;
            range.setStart(walker.currentNode, at);
            range.setEnd(walker.currentNode, at + word.length);
            const box = range.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }
    }"""
    return page.wait_for_function(measure, arg=word).json_value()


def test_the_extension(address, page, example, home):
    def visit():
        note = address.replace("http", "vscode-remote").rstrip("/") + str(example.root / NOTEPAD)
        payload = json.dumps([["openFile", note]])
        page.goto(f"{address}?folder={example.root}&payload={payload}")

    def hover(word):
        page.mouse.move(700, 5)
        page.keyboard.press("Escape")
        page.mouse.move(*centre_of(page, word), steps=3)

    def suggest():
        page.keyboard.press("Escape")
        page.keyboard.press("Control+Space")

    def click_through():
        if page.locator(".tab.active", has_text="decisions.md").count():
            hover("L11")
            page.keyboard.down("Control")
            page.mouse.click(*centre_of(page, "L11"))
            page.keyboard.up("Control")

    def copy_anchor():
        page.keyboard.press("F1")
        page.locator(".quick-input-box input").fill(">knowlint copy anchor")

    visit()
    missing = page.locator(".notification-list-item-message", has_text="There is no program at /absent/knowlint")
    expect(missing.first).to_contain_text("Install it with", timeout=PATIENCE * 1000)
    configure(home, "Machine", {})
    visit()

    cards = page.locator(".monaco-hover:visible")
    eventually(lambda: hover("contract.md"), cards, "no file contract.md")
    eventually(lambda: hover("L11"), cards, "return SHIPPING_FEE")
    eventually(lambda: hover("ent_northwind"), cards, "negotiating since 2026-04-01")
    if picture := os.environ.get("SCREENSHOT"):
        page.screenshot(path=PROJECT / picture, animations="disabled")

    page.mouse.move(700, 5)
    page.keyboard.press("Escape")
    page.mouse.click(*centre_of(page, "Decisions"))
    page.keyboard.press("Control+End")
    page.keyboard.insert_text("- [2026-04-12] 노스")
    eventually(suggest, page.locator(".suggest-widget .monaco-list-row.focused"), "Northwind")
    page.keyboard.press("Tab")
    expect(page.locator(".view-lines").first).to_contain_text("[2026-04-12] Northwind", timeout=PATIENCE * 1000)

    eventually(click_through, page.locator(".tab.active"), "checkout.py")
    expect(page.locator(".statusbar")).to_contain_text("Ln 11, Col 24 (", timeout=PATIENCE * 1000)
    eventually(copy_anchor, page.locator(".quick-input-list .monaco-list-row.focused"), "Copy Anchor to Selection")
    page.keyboard.press("Enter")
    assert wait_for(lambda: page.evaluate("navigator.clipboard.readText()")) == "src/checkout.py#L7-L11"
