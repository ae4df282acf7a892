import pytest

from tests.history.transcripts import said

SQLITE = "We picked SQLite because the CLI must work offline."
CHINESE = "数据库迁移失败了，先回滚再跑测试，注意锁"
CODE = "why does getUserProfile() return None in src/api/users.py?"


@pytest.fixture(autouse=True)
def synced(home, project, history):
    said(home, project, SQLITE, CHINESE, CODE, "to be or not to be", "offline work on the CLI must wait")
    history.sync()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Why did we pick sqlite?", SQLITE),
        ('"sqlite" AND (NEAR* -col:^', SQLITE),
        ("must work offline", SQLITE),
        ("测试", CHINESE),
        ("锁", CHINESE),
        ("为什么迁移会失败？", CHINESE),
        ("user profile", CODE),
        ("src/api/users.py", CODE),
        ("not to be", "to be or not to be"),
    ],
)
def test_the_best_turn_comes_first(query, expected, history):
    assert history.search(query)[0].turn.text == expected


@pytest.mark.parametrize("query", ["", "?!", "kubernetes", '"', "\0\ud800"])
def test_a_query_that_nothing_fits_finds_nothing(query, history):
    assert history.search(query) == []


def test_a_long_turn_shows_the_passage_that_fits(home, project, history):
    said(home, project, "Filler goes on. " * 200 + "The walrus is here. " + "More filler. " * 200)
    history.sync()
    (hit,) = history.search("walrus")
    assert hit.number == 6 and "The walrus is here." in hit.snippet and len(hit.snippet) < 500
