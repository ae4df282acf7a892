import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from callslip.entries.frontmatter import parse


def read(block):
    return parse(f"---\nfirst: 1\n{block}\nlast: 2\n---\nBody\n")


def faults(found):
    return [(fault.line, fault.code) for fault in found.faults]


def test_scalars_stay_as_written():
    found = read("values: [007, 1.10, 12:30, no, 2026-02-30, ~]\non: x\ncontent: y")
    assert found.fields["values"] == ["007", "1.10", "12:30", "no", "2026-02-30", ""]
    assert (found.get("on"), found.get("content"), found.faults) == ("x", "y", [])


@pytest.mark.parametrize(
    ("block", "value", "line"),
    [
        ("key: Use when: a: b", "Use when: a: b", 3),
        ("key: Use when:\n  it rains: often", "Use when: it rains: often", 3),
        ("key: wrapped\nwithout an indent", "wrapped without an indent", 3),
        ("key: `code` first", "`code` first", 3),
        ('key: "says "hi" twice"', 'says "hi" twice', 3),
        ('key: "Quoted" then not', '"Quoted" then not', 3),
        ("key: 'it's here'", "it's here", 3),
        ('key: "never closed', "never closed", 3),
        ('key: "C:\\Users\\me"', "C:\\Users\\me", 3),
        ("key: {{placeholder}}", "{{placeholder}}", 3),
        ("key: **/*.ts  # sources", "**/*.ts", 3),
        ("key: !important", "!important", 3),
        ("key:tight", "tight", 3),
        ("key：全角", "全角", 3),
        ("key:\xa0pasted", "pasted", 3),
        ("key: a\x07b", "a\x07b", 3),
        ("key:\n  - *.ts\n  # why\n  - 'a'\n  - !b", ["*.ts", "a", "!b"], 3),
        ("key:\n- *.ts\n- b", ["*.ts", "b"], 3),
        ("key:\n\t- a\n\t- b", ["a", "b"], 3),
        ("key:\n  - a\n   - *.b\n - c", ["a", "*.b", "c"], 3),
        ("key:\n\ttype: user", {"type": "user"}, 4),
        ("key:\n  bad: a: b\n  good: [c]", {"bad": "a: b", "good": ["c"]}, 4),
        ("key: >\nnot indented", "not indented", 3),
    ],
)
def test_a_bad_key_is_read_as_meant_and_spares_its_neighbours(block, value, line):
    found = read(block)
    assert found.fields == {"first": "1", "key": value, "last": "2"}
    assert faults(found) == [(line, "invalid-yaml")]


def test_a_key_with_a_stray_indent_is_still_a_key():
    found = parse("---\nname: a\n description: b\n---\n")
    assert found.fields == {"name": "a", "description": "b"}
    assert faults(found) == [(3, "invalid-yaml")]


@pytest.mark.parametrize("block", ["\ta: 1\n  b: 2\n  c: 3", "  a: 1\n\t\t\tb: 2\n  c: 3"])
def test_keys_indented_with_both_tabs_and_spaces_are_siblings(block):
    found = read(f"metadata:\n{block}")
    assert found.fields["metadata"] == {"a": "1", "b": "2", "c": "3"}
    assert {fault.code for fault in found.faults} == {"invalid-yaml"}


def test_a_hash_is_text_only_in_a_description():
    found = read("name: a # note\ndescription: Fixes\n  bug #12 now")
    assert (found.get("name"), found.get("description")) == ("a", "Fixes bug #12 now")
    assert faults(found) == [(5, "cut-at-hash")]


def test_the_last_of_two_keys_wins():
    found = read("key: a\nkey: b")
    assert (found.get("key"), faults(found)) == ("b", [(4, "duplicate-key")])


def test_merge_markers_are_named_and_join_no_value():
    found = read("<<<<<<< HEAD\nkey: a\n=======\nkey: b\n>>>>>>> topic")
    assert found.fields == {"first": "1", "key": "b", "last": "2"}
    assert [line for line, _ in faults(found)] == [3, 5, 6, 7]


def test_aliases_are_not_expanded():
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 30)]
    found = read("\n".join(["k0: &k0 [a]", *levels]))
    assert len(str(found.fields)) < 5000
    assert {fault.code for fault in found.faults} == {"yaml-alias"}


def test_the_nesting_limit_costs_one_key():
    assert read("key: " + "[" * 19 + "]" * 19).faults == []
    for depth in (20, 30_000):
        found = read("key: " + "[" * depth + "]" * depth)
        assert (found.fields, faults(found)) == ({"first": "1", "last": "2"}, [(3, "nesting-too-deep")])


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("--- \nname: a\n---\t\nBody", []),
        ("----\nname: a\n...\nBody", []),
        ("---\rname: a\r---\rBody", []),
        ("---\nname: a\n  ---\nBody", ["unclosed-frontmatter"]),
        ("---\nname: a\n--\nBody", ["unclosed-frontmatter"]),
        ("\n\n---\nname: a\n---\nBody", ["frontmatter-not-first"]),
        ("<!-- licence -->\n---\nname: a\n---\nBody", ["frontmatter-not-first"]),
        ("````skill\n---\nname: a\n---\nBody\n````", ["frontmatter-not-first"]),
        ("---\nname: a\n\nBody", ["unclosed-frontmatter"]),
        ("---\nname: a\nBody", ["unclosed-frontmatter"]),
        ("---\nname: a\n\nBody\n\n---\n\nMore", ["unclosed-frontmatter"]),
    ],
)
def test_fences_as_people_type_them(text, codes):
    found = parse(text)
    assert (found.fields, found.line_of("name")) == (
        {"name": "a"},
        len(text.split("name")[0].splitlines()) + 1,
    )
    assert text[found.body_offset :].lstrip().startswith("Body")
    assert [fault.code for fault in found.faults] == codes


@pytest.mark.parametrize(
    "text",
    [
        "",
        "---",
        "---\nProse.\n---\n",
        "---\n- a\n---\n",
        "---\n\n# Title\n\n---\n",
        "{\n}",
        "<!-- a -->\n---\nNote: b\n---\n",
    ],
)
def test_a_horizontal_rule_is_not_frontmatter(text):
    found = parse(text)
    assert (found.present, found.body_offset, found.faults) == (False, 0, [])


def test_keys_are_found_at_either_level():
    found = read("title: 🎉\ntype:\nAlways_Apply: yes\nmetadata:\n  type: user\n  first: inner")
    assert (found.get("type"), found.get("first"), found.get("alwaysApply")) == ("user", "1", "yes")
    assert [found.line_of(*path) for path in (["metadata", "type"], ["metadata", "x"], ["x"])] == [7, 6, 1]


WORDS = st.text("ab :#-*'\"[{\\\né🎉", max_size=12).map(str.strip)
VALUES = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner)
)


@given(st.dictionaries(st.sampled_from("abc"), VALUES, min_size=1), st.sampled_from([False, None]))
def test_recovery_reads_good_keys_as_yaml_does(fields, flow):
    block = yaml.safe_dump({**fields, "z": ["z"]}, default_flow_style=flow, allow_unicode=True, width=20)
    assert parse(f"---\n{block}---\n").fields == {**fields, "z": ["z"]}
    assert parse(f"---\nbad: a: b\n{block}---\n").fields == {"bad": "a: b", **fields, "z": ["z"]}


SCRAPS = [
    "\n",
    "\n",
    "\n  ",
    "\r\n",
    "\t",
    "- ",
    "a: ",
    "description: ",
    "metadata:",
    "---",
    *" #*&!|>'\"[]{},?:x\u2028\ufeff",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join))
def test_any_block_gives_keys_with_places_and_faults_with_lines(block):
    text = f"---\nname: a\n{block}\n---\nBody"
    found = parse(text)
    assert "name" in found.fields or found.faults
    assert all(found.start <= found.places[key,].start < found.end for key in found.fields)
    assert all(1 <= fault.line <= text.count("\n") for fault in found.faults)
    assert text[found.body_offset :].endswith("Body") or found.faults
