import marshal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callslip.entries.globs import matches
from callslip.entries.model import ALWAYS, BY_MATCH, BY_NAME, BY_PATH
from callslip.entries.reader import KIND_OF_FORM, read_entry

PATHS = {"skill": "/r/a/SKILL.md", "command": "/r/a.md", "memory": "/r/a.md", "instructions": "/r/CLAUDE.md"}


def read(form, keys, body="Text.", path=None):
    named = "name: a\ndescription: b\n" if form in ("skill", "memory") else ""
    entry, problems = read_entry(path or PATHS[form], form, f"---\n{named}{keys}\n---\n{body}".encode())
    return entry, [(problem.line, problem.code, problem.severity) for problem in problems]


def test_every_key_of_a_memory():
    entry, problems = read(
        "memory",
        "pinned: yes\ntriggers: [ship it, 'a, b']\ncreated: 2026/1/5\n"
        "metadata:\n  type: Feedback\n  importance: '5'\n"
        "  modified: 2026-02-03T04:05:06.000Z\n  verified: 2026-02-04\n  expires: 2026-03-01T01:00:00+02:00\n"
        "  supersedes: [[old]]\n  refs: a.py#main, b.py\n  source: import\n  when_to_use: on Fridays",
    )
    assert problems == []
    assert (entry.type, entry.pinned, entry.importance, entry.source) == ("feedback", True, 5, "import")
    assert (entry.created, entry.updated, entry.verified) == ("2026-01-05", "2026-02-03", "2026-02-04")
    assert (entry.expires, entry.when_to_use) == ("2026-02-28T23:00:00Z", "on Fridays")
    assert (entry.triggers, entry.supersedes, entry.refs) == (
        ("ship it", "a, b"),
        ("old",),
        ("a.py#main", "b.py"),
    )


@pytest.mark.parametrize(
    "line", ["importance: 9", "pinned: maybe", "expires: 2026-02-30", "created: 01/02/2026", "refs: {a: b}"]
)
def test_a_bad_value_costs_only_its_key(line):
    entry, problems = read("memory", f"type: user\n{line}")
    assert problems == [(5, "invalid-value", "error" if line.startswith("expires") else "warning")]
    assert (entry.type, entry.importance, entry.pinned, entry.expires, entry.created) == (
        "user",
        3,
        False,
        "",
        "",
    )


@pytest.mark.parametrize("date", ["2026-3-15", "15 Mar 2026", "March 15, 2026", "15.03.2026", "3/15/2026"])
def test_values_as_people_type_them(date):
    entry, problems = read("memory", f"type: Ｕser.\nexpires: {date}")
    assert (entry.type, entry.expires, problems) == ("user", "2026-03-15", [])


def test_a_memory_without_a_known_type_is_a_project_memory():
    for keys, problem in (
        ("", (1, "missing-type", "warning")),
        ("type: note", (4, "unknown-type", "error")),
    ):
        entry, problems = read("memory", keys)
        assert (entry.type, problems) == ("project", [problem])


@pytest.mark.parametrize(
    ("name", "keys", "activation"),
    [
        ("a.md", "description: b", ALWAYS),
        ("a.md", "paths: []", ALWAYS),
        ("a.md", "globs: '*.py'", BY_PATH),
        ("a.md", "alwaysApply: false", BY_NAME),
        ("a.mdc", "description: b\nglobs: null", BY_MATCH),
        ("a.mdc", "globs:", BY_NAME),
        ("a.MDC", "globs: *py\nalwaysApply: 'True'", ALWAYS),
        ("a.instructions.md", "description: b", BY_MATCH),
        ("a.instructions.md", "", BY_NAME),
    ],
)
def test_how_a_rule_is_loaded(name, keys, activation):
    entry, problems = read("rule", keys, path=f"/r/{name}")
    assert (entry.name, entry.activation, problems) == ("a", activation, [])


@pytest.mark.parametrize(
    "value", ["'*.{py'", "'!*.py'", "'{1..5000}'", "[" * 30 + "]" * 30, "','", "{a: b/../c}"]
)
def test_a_rule_with_unusable_paths_is_not_always_on(value):
    entry, problems = read("rule", f"paths: {value}", path="/r/a.md")
    assert entry.activation == BY_NAME
    assert [(line, severity) for line, _, severity in problems] == [(2, "error")]


@pytest.mark.parametrize(
    "value",
    [
        "[**/*.md, src/**/*.{py,ts}]",
        '"*.md", "src/**"',
        '\'["*.md", "src/**"]\'',
        "“src/**”",
        "\n  - “src/**”",
        "|\n  *.md\n  src/**",
        "\n  *.md\n  src/**",
        "\n  docs/**\n  src/**",
        "{src,lib}",
        "[s]rc/*/*.p[y]",
        "src\\**\\*.py",
        "./src",
        "['*.{py', src]",
    ],
)
def test_paths_as_people_write_them(value):
    entry, _ = read("rule", f"paths: {value}", path="/r/a.md")
    assert matches(entry.globs, "src/api/app.py")
    assert not matches(entry.globs, "other/app.py")


def test_only_apply_to_is_anchored():
    assert matches(read("rule", "globs: *.py", path="/r/a.mdc")[0].globs, "src/a.py")
    assert not matches(read("rule", "applyTo: '*.py'", path="/r/a.instructions.md")[0].globs, "src/a.py")


@pytest.mark.parametrize(
    ("keys", "body", "needed"),
    [
        ("", "Fix $ARGUMENTS", True),
        ("context: fork", "", True),
        ("", "Now: !`date`", True),
        ("", "Use `!` or `a!`b`", False),
    ],
)
def test_a_skill_that_needs_its_host(keys, body, needed):
    assert read("skill", keys, body)[0].needs_host == needed


def test_a_skill_that_only_people_invoke():
    assert read("skill", "disable-model-invocation: true")[0].activation == BY_NAME


def test_commands_and_instructions_need_no_frontmatter():
    data = b"# Title\n\n![badge](x)\n\nFirst\nparagraph.\n\n@more.md\n"
    command, problems = read_entry("/r/fix.md", "command", data)
    assert (command.key, command.description, problems) == ("skill:fix", "First paragraph.", [])
    rule, problems = read_entry("/r/CLAUDE.md", "instructions", data)
    assert (rule.key, rule.activation, rule.imports, problems) == ("rule:CLAUDE.md", ALWAYS, ("more.md",), [])


def test_a_description_is_one_line_of_text():
    assert read("command", "description: [WIP]")[0].description == "[WIP]"
    assert read("command", 'description: "a\\nb\\e[0m"')[0].description == "a b [0m"
    assert len(read("command", "", "word " * 500)[0].description) <= 200


def test_copies_for_two_hosts_have_one_digest():
    claude, _ = read("rule", "paths: [a]", "One\nTwo\n", "/r/a.md")
    cursor, _ = read("rule", "globs: a", "\r\nOne\r\n<!-- copy -->\r\nTwo", "/r/a.mdc")
    assert claude.digest == cursor.digest != read("rule", "", "One\nThree", "/r/a.md")[0].digest


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\0\0", "binary"),
        (b"a" * (3 << 20), "2 MiB"),
        (b"---\na: " + b"b" * 70_000 + b"\n---\n", "64 KiB"),
    ],
    ids=["binary", "file", "frontmatter"],
)
def test_a_lost_file_is_named_with_its_cause(data, cause):
    entry, [problem] = read_entry("/r/a.md", "rule", data)
    assert (entry, problem.lost, problem.severity) == (None, True, "error")
    assert cause in problem.message


def test_a_flood_of_problems_is_counted_and_hides_no_error():
    _, problems = read("rule", "a: b\n" * 500 + "paths: '{'", path="/r/a.md")
    assert len(problems) == 21
    assert [code for _, code, _ in problems[-2:]] == ["too-many-problems", "invalid-glob"]


KEYS = ["name", "description", "paths", "type", "expires", "triggers", "importance", "metadata", "  refs"]
SCRAPS = [
    *(f"\n{key}: " for key in KEYS),
    "\n---\n",
    "\n  - ",
    "[[",
    "]]",
    "<!--",
    "-->",
    "\\ud800",
    "0001-01-01T00:00+01",
    *"\n\r #*!|'\"[]{},:`@/a",
]
SOUP = st.lists(st.sampled_from(SCRAPS), max_size=20).map(lambda scraps: ("---" + "".join(scraps)).encode())


@settings(max_examples=500)
@given(st.binary() | SOUP, st.sampled_from(sorted(KIND_OF_FORM)))
def test_any_bytes_give_an_entry_or_a_named_problem(data, form):
    entry, problems = read_entry("/r/a/a.md", form, data)
    assert (entry is None) == any(problem.lost for problem in problems)
    assert all(problem.line >= 1 and problem.message.encode() for problem in problems)
    if entry:
        assert entry.name.encode()
        assert b"\n" not in entry.description.encode()
        assert marshal.loads(marshal.dumps(vars(entry))) == vars(entry)
