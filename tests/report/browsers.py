"""Debian's Chromium and Firefox behind one small interface.

Playwright cannot drive Firefox ESR, so that one is spoken to in WebDriver BiDi.
"""

import base64
import json
import re
import subprocess
from contextlib import contextmanager
from itertools import count

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect


class Chromium:
    def __init__(self, page):
        self._page, self.noticed = page, []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: self.noticed.append(str(what)))
        page.on("request", lambda sent: sent.url.startswith("file:") or self.noticed.append(sent.url))

    def open(self, address, width, height):
        self._page.set_viewport_size({"width": width, "height": height})
        self._page.goto(address)

    def value(self, expression):
        return self._page.evaluate(expression)

    def press(self, key):
        self._page.keyboard.press(key)

    def click_at(self, x, y):
        self._page.mouse.click(x, y)

    def travel(self, steps):
        self._page.go_back() if steps < 0 else self._page.go_forward()

    def pdf(self):
        return self._page.pdf()


@contextmanager
def chromium(program, _):
    with sync_playwright() as driver:
        yield Chromium(driver.chromium.launch(executable_path=program).new_page(offline=True))


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.noticed = socket, count(), []
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "browsingContext.userPromptOpened"]
        self._send("session.subscribe", events=events, contexts=[self._tab])

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(timeout=60)))["type"] == "event":
            self.noticed.append(reply["params"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def _act(self, kind, *actions):
        self._send(
            "input.performActions",
            context=self._tab,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )

    def open(self, address, width, height):
        size = {"width": width, "height": height}
        self._send("browsingContext.setViewport", context=self._tab, viewport=size)
        self._send("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def value(self, expression):
        script = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        found = self._send(
            "script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True
        )
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def press(self, key):
        code = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "Space": " "}[key]
        self._act("key", {"type": "keyDown", "value": code}, {"type": "keyUp", "value": code})

    def click_at(self, x, y):
        move = {"type": "pointerMove", "x": round(x), "y": round(y)}
        self._act("pointer", move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def travel(self, steps):
        self._send("browsingContext.traverseHistory", context=self._tab, delta=steps)

    def pdf(self):
        return base64.b64decode(self._send("browsingContext.print", context=self._tab)["data"])


@contextmanager
def firefox(program, profile):
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))[0]
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()


BROWSERS = {"chromium": chromium, "firefox-esr": firefox}
