import pytest

from tests.support import add_memory, write
from tests.tui.driving import entry, files_in, pilot_test, running


@pytest.mark.parametrize(("kind", "scope"), [("memory", "local"), ("skill", "project"), ("rule", "project")])
@pilot_test
async def test_create_and_undo(root, kind, scope):
    async with running(size=(80, 24)) as user:
        await user.press("n")
        await user.type(kind)
        await user.press("enter")
        await user.fill("name", "two words")
        assert user.verdict.startswith("✗")
        await user.fill("name", "tabs")
        await user.fill("description", "Indent Makefiles with tabs when editing them")
        await user.fill("body", "Make needs them.")
        await user.press("ctrl+s")
        made = entry("tabs")
        assert (made.kind, made.scope, made.body, user.current) == (kind, scope, "Make needs them.", "tabs")
        await user.press("u")
        assert entry("tabs") is None


@pilot_test
async def test_the_form_validates_as_one_types_and_saves_every_field(root):
    before = files_in(root)
    async with running() as user:
        await user.find("no-mocks")
        await user.press("e")
        await user.fill("importance", "9")
        assert user.verdict.startswith("✗")
        await user.press("ctrl+s")
        assert files_in(root) == before
        await user.fill("importance", "5")
        await user.fill("paths", "tests/**")
        await user.fill("triggers", "mock it, stub")
        await user.fill("description", "Never mock: it hides faults")
        await user.press("tab", "enter", "down", "enter", "ctrl+s")
        saved = entry("no-mocks")
        assert (saved.importance, saved.paths, saved.triggers) == (5, ("tests/**",), ("mock it", "stub"))
        assert (saved.description, saved.type) == ("Never mock: it hides faults", "project")
        assert saved.body == "See [[staging-port]]."
        await user.press("u")
    assert files_in(root) == before


@pilot_test
async def test_closing_a_form_with_changes_asks_first(root):
    before = files_in(root)
    async with running() as user:
        await user.press("e", "x", "escape")
        assert "Close without saving?" in user.screen
        await user.press("n", "escape", "y")
        assert user.current == "migration"
    assert files_in(root) == before


@pytest.mark.parametrize(
    ("keys", "holds"),
    [
        (["p"], lambda: entry("staging-port").pinned),
        (["v"], lambda: entry("staging-port").verified),
        (["d"], lambda: entry("staging-port").status == "disabled"),
        (["D", "y"], lambda: entry("staging-port") is None),
        (["M", "enter"], lambda: entry("staging-port").scope == "local"),
        (["r", "s", "enter"], lambda: entry("no-mocks").links == ("staging-ports",)),
        (["m", "d", "a", "s", "enter"], lambda: "Set in the proxy" in entry("dashboard").body),
        (["s", "d", "a", "s", "enter"], lambda: entry("staging-port").status == "superseded"),
    ],
    ids=["pin", "verify", "disable", "delete", "move", "rename", "merge", "supersede"],
)
@pilot_test
async def test_each_change_and_its_undo(root, keys, holds):
    before = files_in(root)
    async with running() as user:
        await user.click_on("staging-port")
        assert not holds()
        await user.press(*keys)
        assert holds()
        await user.press("u")
        assert not holds()
    assert files_in(root) == before


@pilot_test
async def test_a_disabled_entry_is_found_under_hidden_and_enabled(root):
    async with running() as user:
        await user.press("d", "left")
        assert user.listed == ["migration"]
        await user.press("d")
    assert entry("migration").status == "active"


@pilot_test
async def test_a_refusal_is_shown_and_the_row_stays(root):
    async with running() as user:
        await user.type("/scope:shipped")
        await user.press("enter")
        name = user.current
        await user.press("a")
        assert "comes with Callslip" in user.notices
        assert name in [row.name for row in user.app.screen.table.rows]


@pilot_test
async def test_the_editor_changes_the_file_through_the_journal(root, editor, kept_texts):
    before = files_in(root)
    editor("text += 'Back up first.\\n'")
    async with running() as user:
        await user.press("E")
        assert entry("migration").body.endswith("Back up first.")
        assert "Back up first." in user.page
        await user.press("u")
    assert (files_in(root), files_in(kept_texts)) == (before, {})


@pilot_test
async def test_refused_text_is_offered_again_and_then_kept(root, editor, kept_texts):
    before = files_in(root)
    editor("text += 'Hidden \\u202e here'", "text += ' still'")
    async with running() as user:
        await user.press("E")
        assert "hidden character" in user.screen
        await user.press("y", "n")
        [(path, text)] = files_in(kept_texts).items()
        assert path.name in user.notices
    assert text.endswith(b"here still")
    assert files_in(root) == before


@pilot_test
async def test_a_missing_editor_is_named(root, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    async with running() as user:
        await user.press("E")
        assert "no-such-editor" in user.notices


async def edit_while_an_agent_does(user, root):
    await user.find("dashboard")
    await user.press("e")
    await user.fill("description", "Mine")
    path = root / "memory" / "dashboard.md"
    write(path, path.read_text().replace("A fact.", "Theirs."))
    await user.press("ctrl+s")
    assert "Mine" in user.screen
    assert "Theirs." in user.screen


@pilot_test
async def test_a_conflict_can_be_combined(root):
    async with running() as user:
        await edit_while_an_agent_does(user, root)
        await user.press("b")
    assert (entry("dashboard").description, entry("dashboard").body) == ("Mine", "Theirs.")


@pilot_test
async def test_saving_mine_leaves_theirs_to_undo(root):
    async with running() as user:
        await edit_while_an_agent_does(user, root)
        await user.press("y")
        assert (entry("dashboard").description, entry("dashboard").body) == ("Mine", "A fact.")
        await user.press("u")
    assert entry("dashboard").body == "Theirs."


@pilot_test
async def test_keeping_theirs_keeps_mine_in_a_file(root, kept_texts):
    async with running() as user:
        await edit_while_an_agent_does(user, root)
        await user.press("escape")
        [(path, text)] = files_in(kept_texts).items()
        assert path.name in user.notices
    assert b"Mine" in text
    assert entry("dashboard").body == "Theirs."


@pilot_test
async def test_changes_to_the_same_line_are_combined_in_the_editor(root, editor):
    path = add_memory(root, "port", "The port", "It is 80.")
    agent = f"pathlib.Path({str(path)!r}).write_text(text.replace('80', '81'))"
    without_markers = "text = ''.join(l for l in text.splitlines(True) if l[0] not in '<=>')"
    editor(f"{agent}; text = text.replace('80', '82')", without_markers)
    async with running() as user:
        await user.find("port")
        await user.press("E", "b")
    assert entry("port").body == "It is 82.\nIt is 81."


@pilot_test
async def test_text_is_kept_when_the_file_is_deleted_meanwhile(root, editor, kept_texts):
    editor(f"pathlib.Path({entry('migration').path!r}).unlink(); text += 'Mine.'")
    async with running() as user:
        await user.press("E")
        assert "Your text is kept" in user.notices
    assert [text.endswith(b"Mine.") for text in files_in(kept_texts).values()] == [True]


@pilot_test
async def test_a_warning_covers_nothing_and_can_be_read_later(root):
    async with running(size=(80, 24)) as user:
        await user.find("staging-port")
        await user.press("a")
        assert "w shows 1 warning" in user.screen
        assert not user.notices
        await user.press("w")
        assert "no-mocks still links to" in user.screen
