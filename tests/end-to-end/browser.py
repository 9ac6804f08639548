"""Headless Chromium, driven through a pipe in its DevTools protocol."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
    "--window-size=1400,900",
]


class Browser:
    def __init__(self, chromium: str, profile: Path) -> None:
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # It would refuse to start.
        # Chromium talks on descriptors 3 and 4. If it hangs, `timeout` closes them.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec timeout 300 "$@" 3<&0 4>&1 </dev/null >&2', "sh",
             chromium, *FLAGS, *as_root, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        )
        self._unread = b""
        self._session: dict[str, str] = {}
        self._events: list[dict[str, Any]] = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Network", "Runtime", "Log":
            self.send(f"{domain}.enable")

    def _receive(self) -> dict[str, Any]:
        assert self._process.stdout
        while b"\0" not in self._unread:
            chunk = os.read(self._process.stdout.fileno(), 1 << 16)
            assert chunk, "Chromium has gone"
            self._unread += chunk
        text, self._unread = self._unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self._events.append(message)
        return message

    def send(self, method: str, **params: Any) -> Any:
        assert self._process.stdin
        request = {"id": 1, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while "id" not in (reply := self._receive()):
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def events(self, method: str) -> list[Any]:
        """Those since the page was opened."""
        return [each["params"] for each in self._events if each["method"] == method]

    def open(self, page: Path) -> None:
        for address in "about:blank", page.as_uri():
            self._events.clear()
            self.send("Page.navigate", url=address)
            while not self.events("Page.loadEventFired"):
                self._receive()

    def evaluate(self, script: str) -> Any:
        reply = self.send("Runtime.evaluate", expression=script, returnByValue=True,
                          awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        """Of the matching elements that are displayed."""
        return list(self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            ".filter((each) => each.checkVisibility()).map((each) => each.textContent)"))

    def click(self, selector: str) -> None:
        box = self.evaluate(
            f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        for kind in "mousePressed", "mouseReleased":
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)
        # Lets the page react to a new address.
        self.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def close(self) -> None:
        self._process.communicate()  # Chromium ends when its pipe does.
