import json

import pytest

from callslip.history.proposals.statements import statements_in
from tests.support import CHECKOUT

RULE = "From now on, never push to main."


@pytest.mark.parametrize(
    ("prompt", "type", "signal", "description"),
    [
        ("Remember that I prefer tabs.", "user", "request", "I prefer tabs"),
        ("no, we use pnpm here, not npm", "feedback", "correction", "We use pnpm here, not npm"),
        (
            "We chose Go because it ships as one file.",
            "project",
            "decision",
            "We chose Go because it ships as one file",
        ),
        (
            "Fix the test, and from now on run the linter first.",
            "feedback",
            "preference",
            "Run the linter first",
        ),
        (
            "Never mock the database. It hid a bug.",
            "feedback",
            "preference",
            "Never mock the database. It hid a bug",
        ),
        ("The runbooks live in Notion.", "reference", "fact", "The runbooks live in Notion"),
        ("以后提交信息都用中文写。", "feedback", "preference", "提交信息都用中文写"),
    ],
)
def test_a_statement_has_a_type_a_signal_and_a_description(prompt, type, signal, description):
    assert [statement[:3] for statement in statements_in(prompt)] == [(type, signal, description)]


def test_each_item_under_a_request_is_a_statement():
    found = statements_in("Please remember the following:\n- releases come from stable\n- Kim signs them")
    assert [statement.quote for statement in found] == ["releases come from stable", "Kim signs them"]


@pytest.mark.parametrize(
    "frame",
    [
        "What is this?\n```\n{}\n```",
        "Thoughts?\n\n> {}",
        'The ticket has "{}" in it, fix the typo.',
        "Summarize this email:\n\nHi all,\n\n{}",
        "翻译成英文：{}",
        "$ make\n{}\nmake: failed",
        "<notes>\n{}\n</notes>\nshorten these",
        "def f():\n    # {}\n    pass",
    ],
)
def test_pasted_and_quoted_text_does_not_count(frame):
    assert statements_in(RULE) and not statements_in(frame.format(RULE))


def test_a_rule_after_a_marked_paste_counts():
    (statement,) = statements_in(f"Here is the log:\n```\nAlways retry.\n```\n\n{RULE}")
    assert statement.quote == RULE


def test_the_rules_of_a_brief_are_for_that_task():
    assert not statements_in("Build a todo app. Use React. Never block the UI. Always validate input.")


@pytest.mark.parametrize("name", ["kept-aside", "fresh"])
def test_turns_that_were_not_fitted_on(name):
    lines = (CHECKOUT / "bench" / "data" / "turns" / f"{name}.jsonl").read_text("utf-8").splitlines()
    pairs = [(bool(statements_in(turn["text"])), bool(turn["type"])) for turn in map(json.loads, lines)]
    right = pairs.count((True, True))
    assert right >= 0.8 * sum(proposed for proposed, _ in pairs)
    assert right >= 0.8 * sum(lasts for _, lasts in pairs)
