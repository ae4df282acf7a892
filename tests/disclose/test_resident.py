import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from callslip import Entry, Registry
from callslip.disclose.listing import COUNTED, Listing, Row
from callslip.entries.model import MEMORY_TYPES
from tests.support import add_memory, add_rule, add_skill, write

WORDS = [
    "deploy",
    "release",
    "database",
    "migration",
    "invoice",
    "export",
    "cache",
    "queue",
    "docker",
    "review",
    "部署",
    "测试",
    "café",
]


def fill(root, skills, memories):
    chance = random.Random(0)
    for number in range(skills):
        add_skill(root, f"skill-{number}", " ".join(chance.choices(WORDS, k=34)))
    for number in range(memories):
        text = " ".join(chance.choices(WORDS, k=12))
        add_memory(
            root, f"memory-{number}", text, type=MEMORY_TYPES[number % 4], created=f"{1500 + number}-01-01"
        )


@pytest.mark.parametrize("skills", [20, 300])
def test_the_prompt_fits_repeats_and_counts_what_it_left_out(skills, project):
    fill(project, skills, 500)
    add_rule(project, "long", "A long rule. " * 400)
    registry = Registry.open(root=project)
    for budget in (1_000, 1_001, 2_345, 9_500, 17_000, 30_000):
        text = registry.prompt(budget)
        assert budget * 0.6 < len(text.encode()) <= budget
        assert text == Registry.open(root=project).prompt(budget)
        shown = len(set(re.findall(r"(?:skill|memory)-\d+", text)))
        assert shown + sum(map(int, re.findall(r"(\d+) not listed", text))) == skills + 500
        assert "long.md" in text


def test_a_small_library_keeps_its_descriptions_and_the_newest_feedback_its_line(project):
    fill(project, 20, 500)
    registry = Registry.open(root=project)
    text = registry.prompt(9_500)
    for entry in (*registry.list("kind:skill"), registry.show("memory-497")):
        assert f"- {entry.name}: {entry.description}\n" in text


def test_pins_use_and_importance_decide_who_keeps_a_line(project):
    fill(project, 300, 200)
    add_skill(project, "zz-pinned", "Pinned skill.", pinned=True)
    add_skill(project, "zz-used", "Used skill.")
    add_memory(project, "vital", "An old but vital fact", type="feedback", importance=5, created="1400-01-01")
    registry = Registry.open(root=project)
    assert "Used skill." not in registry.prompt(3_000)
    registry.show("zz-used")
    assert all(line in registry.prompt(3_000) for line in ("Pinned skill.", "Used skill.", "but vital fact"))


def test_standing_text_is_whole_or_a_line_that_says_to_read_it(project):
    add_memory(project, "pinned", "Always relevant", "PINNED_BODY", pinned=True)
    add_rule(project, "short", "SHORT_RULE <!-- a comment -->")
    huge = add_rule(project, "huge", "Start.\n\n" + "HUGE_RULE " * 2_000)
    text = Registry.open(root=project).prompt()
    assert all(text.count(part) == 1 for part in ("PINNED_BODY", "Always relevant", "SHORT_RULE", str(huge)))
    assert "HUGE_RULE" not in text
    assert "a comment" not in text


def test_what_is_and_is_not_in_a_line(project):
    add_skill(project, "manual", "By name.", **{"disable-model-invocation": True})
    add_skill(project, "skill", "Does it.", when_to_use="When asked.")
    add_memory(project, "memory", "A fact", when_to_use="SITUATIONS")
    write(project / "rules" / "asked.mdc", "---\ndescription: Writing migrations\n---\nBODY")
    text = Registry.open(root=project).prompt()
    assert "- skill: Does it. - When asked." in text
    assert "- asked (rule): Writing migrations" in text
    assert not any(part in text for part in ("manual", "SITUATIONS", "BODY"))


@given(
    st.lists(st.tuples(st.text(min_size=1, max_size=30), st.text(max_size=300), st.booleans()), max_size=60),
    st.integers(0, 4_000),
)
def test_a_listing_never_exceeds_its_budget(entries, budget):
    rows = [
        Row(Entry(kind="skill", name=name, description=text, path="/a"), favoured)
        for name, text, favoured in entries
    ]
    text = Listing("catalog", "callslip list", rows).fit(budget).text
    assert len(text.encode()) <= budget
    if budget >= 100 and (counted := sum(row.level == COUNTED for row in rows)):
        assert f"{counted} not listed" in text
