from callslip.registry import Registry
from tests.support import add_memory, add_rule, write
from tests.tui.driving import entry, files_in, pilot_test, running

EVERYTHING = ["migration", "release", "no-mocks", "staging-port", "dashboard", "api"]


@pilot_test
async def test_looking_around_changes_no_file_and_counts_as_no_use(root):
    before = files_in(root.parent)
    async with running() as user:
        assert user.listed == EVERYTHING
        await user.press("j")
        assert "Run make dist" in user.page
        await user.press("2", "3", *"tag", "escape", "4", "5", "6", "1", "q")
        assert user.app.return_code == 0
    assert files_in(root.parent) == before
    with Registry.open() as registry:
        assert not any(registry.usage().uses(found) for found in registry.list())


@pilot_test
async def test_the_filter_forgives_typos_and_takes_terms(root):
    async with running() as user:
        await user.type("/databsae")
        assert user.listed == ["migration", "no-mocks"]
        await user.type(" type:feedback")
        assert user.listed == ["no-mocks"]
        await user.type(" scope:moon")
        assert "scope is one of" in user.status
        assert user.listed == ["no-mocks"]
        await user.press("escape")
        assert user.listed == EVERYTHING
        await user.type("/zzzzzz")
        assert "No entry fits" in user.page


@pilot_test
async def test_groups_and_sorting_by_key_and_by_mouse(root):
    async with running() as user:
        await user.press("right", "right")
        assert user.listed == ["no-mocks"]
        await user.click_on("All")
        await user.click_on("Age")
        assert user.listed[0] == "dashboard"
        await user.press("o", *"size", "enter")
        assert user.listed[0] == "staging-port"
        await user.click_on("Size")
        assert user.listed[-1] == "staging-port"
        await user.click_on("no-mocks")
        assert user.current == "no-mocks"
        await user.click_on("Budget")
        assert "The exact text" in user.screen


@pilot_test
async def test_links_and_backlinks_are_followed_with_a_way_back(root):
    add_memory(root, "proxy", "The proxy is nginx", "It fronts [[staging-port]] and [[nowhere]].")
    async with running() as user:
        await user.find("no-mocks")
        await user.click_on("[[staging-port]]")
        assert user.current == "staging-port"
        await user.press("enter", "down", "enter")
        assert user.current == "proxy"
        assert "nowhere (missing)" in user.page
        await user.press("escape", "escape")
        assert (user.listed, user.current) == (["no-mocks"], "no-mocks")


@pilot_test
async def test_archive_restore_and_undo(root):
    before = files_in(root)
    async with running() as user:
        await user.click_on("no-mocks")
        await user.hurry("a", "a")
        assert entry("no-mocks").archived
        assert entry("staging-port").archived
        assert user.current == "dashboard"
        await user.press("u")
        assert user.current == "staging-port"
        await user.press("left")
        assert user.listed == ["no-mocks"]
        await user.press("a")
        assert files_in(root) == before


@pilot_test
async def test_marks_hidden_by_a_filter_are_not_acted_on(root):
    async with running() as user:
        await user.press("space", "space")
        await user.find("release")
        await user.press("a")
    assert (entry("release").archived, entry("migration").archived) == (True, False)


@pilot_test
async def test_undo_asks_before_taking_back_what_another_program_did(root):
    async with running() as user:
        await user.press("u")
        assert "nothing to undo" in user.status
        with Registry.open() as registry:
            registry.curate.archive(["release"])
        await user.press("u")
        assert "archive skill:release" in user.screen
        assert entry("release").archived
        await user.press("y")
        assert not entry("release").archived


@pilot_test
async def test_the_screen_follows_the_disk_and_keeps_cursor_and_marks(root):
    async with running() as user:
        await user.click_on("staging-port")
        await user.press("space", "k")
        add_memory(root, "staging-port", "Staging listens on port 9443")
        add_memory(root, "aaa", "Sorted before the cursor")
        await user.until(lambda: "aaa" in user.listed)
        assert user.current == "staging-port"
        assert "9443" in user.page
        assert "1 marked" in user.screen


@pilot_test
async def test_markup_and_escapes_are_shown_as_text(root):
    nasty = "[/bold] [@click=app.quit]x[/] \x1b]0;title\x07 <b>tag</b> \u202e :smile:"
    write(root / "memory" / "a[red].md", f"{nasty}\n\n&#x202e; {nasty}\n")
    async with running(size=(200, 40)) as user:
        await user.find("a[red]")
        shown = r"[/bold] [@click=app.quit]x[/] \x1b]0;title\x07 <b>tag</b> \u202e :smile:"
        assert f"&#x202e; {shown}" in user.page
        for keys in (["e"], ["escape", "D"], ["n", "a"], ["4"], ["5"]):
            await user.press(*keys)
            assert not {"\x1b", "\x07", "\u202e"} & set(user.screen)
        assert "archive memory:a[red]" in user.status


@pilot_test
async def test_an_empty_registry_says_how_to_begin(project):
    for root in (None, project):
        async with running(root, size=(80, 24)) as user:
            assert "n creates one" in user.screen
            assert "callslip connect" in user.screen


@pilot_test
async def test_help_and_palette_offer_the_screens_actions(root):
    async with running() as user:
        await user.press("?")
        assert "Pin or unpin" in user.screen
        await user.press("escape", "ctrl+p")
        await user.type("archive")
        await user.until(lambda: "Archive or restore" in user.screen and "Filter" not in user.screen[:-130])
        await user.press("enter")
        await user.until(lambda: user.status)
        assert entry("migration").archived
        await user.click_on("Undo")
        assert not entry("migration").archived


@pilot_test
async def test_a_long_list_scrolls_and_a_long_page_can_fill_the_screen(root, monkeypatch):
    monkeypatch.setenv("COLORFGBG", "0;15")
    for number in range(30):
        add_memory(root, f"fact-{number:02}", f"Fact {number}")
    add_rule(root, "zebra", "\n".join(f"- stripe {number}" for number in range(40)))
    async with running(size=(80, 24)) as user:
        assert not user.app.current_theme.dark
        await user.press("G")
        assert "▌ zebra" in user.screen
        assert "stripe 12" not in user.screen
        await user.press("tab", "z")
        assert "stripe 12" in user.screen
        await user.press("J", "J", "J")
        assert "stripe 39" in user.screen
        await user.press("escape", "escape", "g")
        assert "▌ migration" in user.screen
