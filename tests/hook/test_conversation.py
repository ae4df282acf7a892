"""What a context is given, where that depends on what the host does by itself."""

import pytest

from callslip import Registry
from callslip.disclose import opening
from tests.support import add_rule, add_skill, write


@pytest.fixture
def talk(project, monkeypatch):
    """Opens a context anew for each event, as a hook does."""
    monkeypatch.setattr(opening, "_process_start", opening.time.time)

    def conversation(host="claude-code", agent="", trusted=True):
        return Registry.for_host(project, None, agent, trusted).conversation(host, "s", agent)

    return conversation


def test_claude_restores_only_a_skill_that_it_ran_since_it_was_started(project, talk):
    for name in ("before", "since", "read"):
        add_skill(project / ".claude", name, f"The {name} one", f"BODY-{name}")
    talk().start("startup", "all")
    talk().touch([], "skill:before", invoked=True)
    talk().start("resume", "all")
    talk().touch([], "skill:since", invoked=True)
    talk().touch([str(project / ".claude/skills/read/SKILL.md")])

    text = talk().start("compact", "all")
    assert "BODY-since" not in text
    assert text.index("BODY-read") < text.index("BODY-before")
    talk().start("resume", "all")
    assert "BODY-since" not in talk().start("compact", "all")


def test_a_hosts_own_rule_is_sent_only_if_the_host_has_not_sent_it(project, talk):
    add_rule(project / ".claude", "python", "OWN-RULE", paths=["*.py"])
    files = [str(project / "app.py")]
    assert talk().touch(files) == ""
    assert talk().touch(files, host_adds_rules=False) == ""
    assert "OWN-RULE" not in talk().start("compact", "all")
    assert "OWN-RULE" in talk().touch(files, host_adds_rules=False)
    assert talk().touch(files, host_adds_rules=False) == ""


def test_a_hook_without_trust_does_not_silence_its_trusted_twin(project, talk):
    add_rule(project / ".agents", "brief", "ALWAYS")
    assert "ALWAYS" not in talk(trusted=False).start("startup", "all")
    assert "ALWAYS" in talk().start("startup", "all")
    assert talk(trusted=False).start("startup", "all") == ""


def test_a_prompt_before_the_start_is_not_answered_twice(project, talk):
    add_skill(project / ".agents", "release", "Cut a release", "BODY", triggers=["ship it"])
    assert "BODY" in talk().prompt("ship it")
    assert "BODY" not in talk().start("startup", "all")
    assert talk().prompt("ship it") == ""


def test_a_subagent_that_gets_no_instruction_files_from_its_host_gets_them_from_us(project, talk):
    write(project / "CLAUDE.md", "INSTRUCTIONS\n")
    write(project / "AGENTS.md", "A NEAR COPY\n")
    assert "INSTRUCTIONS" not in talk(agent="general-purpose").start("startup", "all")
    text = talk(agent="Explore").start("startup", "all")
    assert "INSTRUCTIONS" in text
    assert "A NEAR COPY" not in text


@pytest.mark.parametrize(
    ("tools", "listed"), [("", True), ("tools: Read\n", False), ("tools:\n- Skill\n", True)]
)
def test_claude_lists_skills_only_for_a_subagent_with_the_skill_tool(project, talk, tools, listed):
    add_skill(project / ".claude", "release", "SKILL-LINE")
    write(project / ".claude/agents/reviewer.md", f"---\nname: reviewer\n{tools}---\nReview.\n")
    assert ("SKILL-LINE" in talk(agent="reviewer").start("startup", "all")) != listed


def test_codexs_bundled_skills_are_named_while_its_list_is_off(project, home, talk):
    bundled = home / ".codex/skills/.system"
    for name in ("imagegen", "internal"):
        write(bundled / name / "SKILL.md", "Steps.")
    write(bundled / "internal/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")
    assert "imagegen" not in talk("codex").start("startup", "all")
    write(project / ".codex/config.toml", "[skills]\ninclude_instructions = false\n")
    text = talk("codex").start("compact", "all")
    assert str(bundled / "imagegen/SKILL.md") in text
    assert "internal" not in text
