from tests.history.transcripts import CLAUDE, CODEX, install, said
from tests.support import callslip, callslip_json


def test_from_sync_to_forget(home, project):
    for host in ("claude-code", "codex", "opencode"):
        install(host, home, project)
    assert "history sync" in callslip("history", "search", "tabs").stderr
    assert callslip_json("history", "sync")["conversations"] == {"claude-code": 2, "codex": 2, "opencode": 2}
    (hit,) = callslip_json("history", "search", "do I like tabs?", "--host", "claude-code")
    assert (hit["session"], hit["role"], hit["line"], hit["turn"]) == (CLAUDE, "user", 48, 3)
    shown = callslip("history", "show", CLAUDE[:8], "--line", 48, "--context", 0).stdout
    assert "prefer tabs" in shown and "Noted" not in shown and f"claude --resume {CLAUDE}" in shown
    assert "└─ 01a2ab78-bd98" in callslip("history", "tree", CODEX).stdout
    assert "start of 2" in callslip("history", "forget", CODEX[:8], status=2).stderr
    callslip("history", "forget", CLAUDE, "--dry-run")
    callslip("history", "forget", CODEX)
    assert {one["host"] for one in callslip_json("history", "list")} == {"claude-code", "opencode"}


def test_from_consolidate_to_a_memory(home, project):
    said(
        home, project, "Always use pnpm, not npm. \x1b[2J", "Never push to main.", "the build ate my homework"
    )
    callslip("history", "sync")
    assert len(callslip_json("consolidate", "--dry-run")["new"]) == 2
    assert callslip_json("inbox") == []
    assert "\x1b" not in callslip("consolidate").stdout + callslip("history", "show", "a").stdout
    assert callslip("consolidate", "--quiet").stdout == ""
    first, second = callslip_json("inbox")
    assert first["evidence"][0]["session"] == "a"
    saved = callslip_json("inbox", "accept", first["id"], "--name", "kept")
    assert (saved["name"], saved["description"]) == ("kept", first["description"])
    callslip("inbox", "reject", second["id"])
    callslip("inbox", "add", "--type", "project", "--description", "Builds eat", "--quote", "the build ate")
    assert [one["description"] for one in callslip_json("inbox")] == ["Builds eat"]
    assert "no proposal" in callslip("inbox", "accept", "zzzz", status=1).stderr
