"""`hone lsp` at the level of messages: versions, cancellation, encodings and bad input."""

import pytest

from lsp_client import Client, change, opening
from project import HONE, sample

TEXT = sample("sum.c")
MODIFIED, CANCELLED = -32801, -32800


@pytest.fixture
def connect(project):
    clients = []

    def start(**capabilities):
        clients.append(Client(HONE, project.outside, **capabilities))
        return clients[-1]

    yield start
    assert [each.close() for each in clients] == [0] * len(clients)


def place(path, line):
    point = {"line": line, "character": 0}
    return {"textDocument": {"uri": path.as_uri()}, "position": point,
            "range": {"start": point, "end": point}, "context": {"diagnostics": []}}


@pytest.mark.parametrize("encoding, column", [("utf-16", 15), ("utf-8", 18)])
def test_columns_count_in_the_clients_units(pending, connect, encoding, column):
    client, path = connect(general={"positionEncodings": [encoding]}), pending.root / "sum.c"
    client.send(opening(path, TEXT.replace("void acc", "/* \U0001f680é */ void acc")))
    (found,) = client.diagnostics(path, 1)
    assert found["range"]["start"] == {"line": 7, "character": column}


def test_a_burst_of_edits_gets_one_review(pending, connect):
    client, path = connect(), pending.root / "sum.c"
    client.send(opening(path, TEXT), *(change(path, n, "\n" * n + TEXT) for n in range(2, 6)))
    (found,) = client.diagnostics(path, 5)
    assert found["range"]["start"]["line"] == 12
    assert client.unread == []


def test_an_action_never_applies_to_newer_text(pending, connect):
    client = connect(workspace={"applyEdit": True, "workspaceEdit": {"documentChanges": True}})
    path = pending.root / "sum.c"

    def offer():
        return client.request("textDocument/codeAction", **place(path, 7))["result"][0]["command"]

    client.send(opening(path, TEXT))
    old = offer()
    client.send(change(path, 2, "\n" + TEXT))
    assert client.request("workspace/executeCommand", **old)["error"]["code"] == MODIFIED
    client.send(change(path, 3, TEXT))
    client.send({"id": 99, "method": "workspace/executeCommand", "params": offer()},
                change(path, 4, TEXT))
    assert client.answer_to(99)["error"]["code"] == MODIFIED
    client.request("workspace/executeCommand", **offer())
    (edit,) = [each for each in client.unread if each["method"] == "workspace/applyEdit"]
    assert edit["params"]["edit"]["documentChanges"][0]["textDocument"]["version"] == 4


def test_a_request_is_cancelled(pending, connect):
    client, path = connect(), pending.root / "sum.c"
    client.send(opening(path, TEXT),
                {"id": 99, "method": "textDocument/hover", "params": place(path, 9)},
                {"method": "$/cancelRequest", "params": {"id": 99}})
    assert client.answer_to(99)["error"]["code"] == CANCELLED


def test_an_unsaved_header_makes_its_user_stale(project, connect):
    project.write("stride.h", "typedef int value;\n")
    project.add("sum.c", TEXT.replace("typedef int value;", '#include "stride.h"'))
    project.hone("rewrite", "-i")
    client, path = connect(), project.root / "sum.c"
    client.send(opening(path, project.read("sum.c")))
    assert client.diagnostics(path, 1) == []
    client.send(opening(project.root / "stride.h", "typedef long value;\n"))
    assert [each["code"] for each in client.diagnostics(path, 1)] == ["source-changed"]


def test_a_missing_database_is_said_once(project, connect):
    project.write("sum.c", TEXT)
    client, path = connect(), project.root / "sum.c"
    for version, message in enumerate([opening(path, TEXT), change(path, 2, TEXT)], 1):
        client.send(message)
        assert client.diagnostics(path, version) == []
    client.request("textDocument/hover", **place(path, 0))
    (said,) = client.unread
    assert "no compile_commands.json" in said["params"]["message"]


def test_bad_messages_get_errors(connect):
    client = connect()
    client.send(b"{", {"method": "textDocument/didOpen", "params": 3})
    assert client.answer_to(None)["error"]["code"] == -32700
    assert client.request("textDocument/rename")["error"]["code"] == -32601
    assert client.request("textDocument/hover", textDocument=[])["error"]["code"] == -32602


def test_a_version_beyond_the_protocols_range_is_clamped(pending, connect):
    client, path = connect(), pending.root / "sum.c"
    client.send(opening(path, TEXT), change(path, 1e88, TEXT))
    assert len(client.diagnostics(path, 2**32 - 1)) == 1


def edited(text, edits):
    lines = text.splitlines(keepends=True)
    for each in reversed(edits):
        start, end = each["range"]["start"], each["range"]["end"]
        assert start["character"] == end["character"] == 0
        lines[start["line"]:end["line"]] = [each["newText"]]
    return "".join(lines)


def actions_at(client, path, line):
    return client.request("textDocument/codeAction", **place(path, line))["result"]


def test_a_client_without_literals_gets_commands(pending, connect):
    client, path = connect(textDocument={}), pending.root / "sum.c"
    client.send(opening(path, TEXT))
    assert actions_at(client, path, 7)[0]["command"] == "hone.apply"


def test_a_client_that_takes_no_edits_from_the_server_finds_them_in_actions(pending, connect):
    client, path = connect(workspace={}), pending.root / "sum.c"
    client.send(opening(path, TEXT))
    action = actions_at(client, path, 7)[0]
    assert "command" not in action
    pending.write("sum.c", edited(TEXT, action["edit"]["changes"][path.as_uri()]))
    assert pending.check() == {"accumulate": "current"}


def test_an_action_in_a_latin_1_file_is_current_once_saved(project, connect):
    text = """/* Größe */ void sums(int n, const int *in, int *out) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[j] += in[i * n + j] + "é"[0]; /* für alle */
}
"""
    project.add("a.c", text.encode("latin-1"))
    client, path = connect(), project.root / "a.c"
    client.send(opening(path, text))
    client.request("workspace/executeCommand", **actions_at(client, path, 1)[0]["command"])
    (edit,) = [each for each in client.unread if each["method"] == "workspace/applyEdit"]
    text = edited(text, edit["params"]["edit"]["changes"][path.as_uri()])
    project.write("a.c", text.encode("latin-1"))
    assert project.check()["sums"] == "current"
    client.send(change(path, 2, text))
    assert client.diagnostics(path, 2) == []
