import pytest

from callslip import Registry
from callslip.hosts.settings import read_settings
from tests.support import add_skill, commit_all, make_repository, write


def connect(host, mode="private", lean=True, cwd=None):
    return Registry.open(cwd).wiring.connect(host, mode, lean)


def catalog(host):
    return "".join(part.text for part in Registry.open().resident(host=host))


@pytest.mark.parametrize("host", ["claude-code", "gemini", "opencode"])
def test_the_catalog_takes_over_what_lean_hides_and_gives_it_back(project, host):
    add_skill(project / (".claude" if host == "claude-code" else ".agents"), "release", "Cut a release")
    connect(host, lean=False)
    assert "Cut a release" not in catalog(host)
    connect(host)
    assert "Cut a release" in catalog(host)
    assert Registry.open().wiring.status(host).lean
    connect(host, lean=False)
    assert "Cut a release" not in catalog(host)


def test_only_skills_that_we_can_stand_in_for_are_hidden(project):
    root = project / ".claude"
    for name in ("plain", "off", "chosen"):
        add_skill(root, name, f"The {name} one")
    add_skill(root, "templated", "Needs the host", "Fix $ARGUMENTS")
    write(project / ".callslip.toml", 'disabled = ["off"]\n')
    path = write(root / "settings.local.json", '{"skillOverrides": {"chosen": "on"}}')
    connect("claude-code")
    assert read_settings(str(path))["skillOverrides"] == {"chosen": "on", "plain": "user-invocable-only"}


def test_user_level_lean_leaves_a_projects_skills_listed(project, home):
    add_skill(project / ".agents", "theirs", "A project's")
    add_skill(home / ".agents", "mine", "The user's")
    connect("gemini", "user")
    assert read_settings(str(home / ".gemini/settings.json"))["skills"] == {"disabled": ["mine"]}


def test_codex_keeps_its_list_when_a_plugin_may_have_skills_in_it(project, home):
    skill = add_skill(project / ".agents", "release", "Cut a release")
    path = write(home / ".codex/config.toml", '[plugins."docs@market"]\nenabled = true\n')
    connect("codex")
    assert "skills" not in read_settings(str(project / ".codex/config.toml"))
    assert read_settings(str(path))["skills"] == {"config": [{"path": str(skill), "enabled": False}]}


def test_lean_is_undone_after_the_checkout_has_moved(project):
    add_skill(project / ".agents", "release", "Cut a release")
    connect("gemini")
    moved = project.rename(project.with_name("moved"))
    Registry.open(moved).wiring.disconnect(["gemini"])
    assert not (moved / ".gemini").exists()


def test_a_project_that_loses_its_user_level_wiring_gets_its_list_back(project, home):
    add_skill(project / ".agents", "release", "Cut a release")
    write(project / ".codex/config.toml", "")
    commit_all(project)
    connect("codex")
    assert "skills" in read_settings(str(home / ".codex/config.toml"))
    Registry.open(make_repository(home.parent / "other")).wiring.disconnect(["codex"], ("user",))
    assert not (home / ".codex/config.toml").exists()
