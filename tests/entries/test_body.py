import subprocess
import sys

from callslip.entries.body import numbered_lines, sections
from callslip.entries.reader import read_entry
from tests.support import write

TEXT = "---\r\nname: a\r\n---\r\n\r\n    first\r\n<!-- a\r\nnote -->\r\nsecond\r\n\r\n"


def test_lines_keep_their_numbers_in_the_file(tmp_path):
    entry, _ = read_entry(str(write(tmp_path / "a.md", TEXT)), "memory")
    assert numbered_lines(entry) == [(5, "    first"), (8, "second")]
    assert entry.body == "    first\nsecond"


def test_a_file_that_changed_is_read_afresh(tmp_path):
    entry, _ = read_entry(str(write(tmp_path / "a.md", TEXT)), "memory")
    write(tmp_path / "a.md", "---\nname: a\ntype: user\n---\nnew<!-- note -->")
    assert numbered_lines(entry) == [(5, "new")]


def test_sections():
    text = "intro\n# One #\n#hashtag\n````\n```\n# code\n````\n"
    text += "## C#\n- ```sh\n  # code\n  ```\n    # indented\n# Last"
    lines = list(enumerate(text.split("\n"), 5))
    found = sections(lines)
    assert [(part.level, part.title, part.line) for part in found] == [
        (0, "", 5),
        (1, "One", 6),
        (2, "C#", 12),
        (1, "Last", 17),
    ]
    assert [line for part in found for line in part.lines] == lines
    assert [part.level for part in sections([(1, "# Only")])] == [1]


def test_reading_a_body_and_matching_a_glob_import_nothing_heavy():
    script = (
        "import sys; before = set(sys.modules); import callslip.entries.body, callslip.entries.globs; "
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "callslip.entries.body" in loaded
    assert {name for name in loaded if not name.startswith("callslip")} <= {"__future__", "_blake2"}
