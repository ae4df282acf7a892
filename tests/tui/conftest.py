import sys
import tempfile

import pytest

from tests.support import add_memory, add_rule, add_skill, write


@pytest.fixture
def root(project):
    """A small library in a git repository."""
    root = project / ".agents"
    add_skill(root, "release", "Cut a release and tag it", "# Steps\n\n1. Run `make dist`.")
    add_skill(root, "migration", "Change the database schema safely")
    add_memory(root, "no-mocks", "Tests use a real database", "See [[staging-port]].", type="feedback")
    add_memory(root, "staging-port", "Staging listens on port 8443", "Set in the proxy. " * 20)
    add_memory(
        root, "dashboard", "Payments are on the Checkout dashboard", type="reference", created="2020-01-05"
    )
    add_rule(root, "api", "Check every input.", paths=["src/**/*.py"])
    write(project / "src" / "app.py", "def main():\n    pass\n")
    return root


@pytest.fixture(autouse=True)
def kept_texts(tmp_path, monkeypatch):
    """Where the app keeps a text that it could not save."""
    folder = tmp_path / "kept"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in ("NO_COLOR", "COLORFGBG", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets $EDITOR to a program that runs each of these statements in turn, on `text`, and saves."""

    def use(*turns):
        count = write(tmp_path / "turns", "")
        program = f"""
import pathlib, sys
count, file = pathlib.Path({str(count)!r}), pathlib.Path(sys.argv[-1])
text, turn = file.read_text(), len(count.read_text())
count.write_text("x" * (turn + 1))
exec({turns!r}[turn])
file.write_text(text)
"""
        monkeypatch.setenv("EDITOR", f"'{sys.executable}' '{write(tmp_path / 'editor.py', program)}'")

    return use
