"""A bare client of the Language Server Protocol, for what an editor cannot be made to send."""

import json
import os
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]
USUAL: Message = {
    "workspace": {"applyEdit": True},
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}},
}


class Client:
    def __init__(self, hone: Path, home: Path, **capabilities: Any) -> None:
        self.process = subprocess.Popen(
            [hone, "lsp", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            cwd=home, env=os.environ | {"XDG_CACHE_HOME": str(home / "cache")},
        )
        self.unread: list[Message] = []
        self._incoming: queue.Queue[Message] = queue.Queue()
        self._last_id = 0
        threading.Thread(target=self._listen, daemon=True).start()
        self.request("initialize", capabilities=USUAL | capabilities)

    def _listen(self) -> None:
        stream = self.process.stdout
        assert stream
        while header := stream.readline():
            stream.readline()
            self._incoming.put(json.loads(stream.read(int(header.split()[1]))))

    def send(self, *messages: Message | bytes) -> None:
        """All arrive together."""
        bodies = [m if isinstance(m, bytes) else json.dumps(m).encode() for m in messages]
        assert self.process.stdin
        self.process.stdin.write(
            b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
        )
        self.process.stdin.flush()

    def wait(self, wanted: Callable[[Message], bool]) -> Message:
        while not wanted(message := self._incoming.get(timeout=120)):
            self.unread.append(message)
        return message

    def answer_to(self, number: int | None) -> Message:
        return self.wait(lambda each: "method" not in each and each["id"] == number)

    def request(self, method: str, **parameters: Any) -> Message:
        self._last_id += 1
        self.send({"id": self._last_id, "method": method, "params": parameters})
        return self.answer_to(self._last_id)

    def diagnostics(self, path: Path, version: int) -> list[Message]:
        def wanted(message: Message) -> bool:
            parameters = message.get("params", {})
            return (parameters.get("uri"), parameters.get("version")) == (path.as_uri(), version)

        return list(self.wait(wanted)["params"]["diagnostics"])

    def close(self) -> int:
        self.request("shutdown")
        self.send({"method": "exit"})
        return self.process.wait(60)


def opening(path: Path, text: str) -> Message:
    document = {"uri": path.as_uri(), "version": 1, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": document}}


def change(path: Path, version: int, text: str) -> Message:
    document = {"uri": path.as_uri(), "version": version}
    return {
        "method": "textDocument/didChange",
        "params": {"textDocument": document, "contentChanges": [{"text": text}]},
    }
