import os
import pty
import subprocess
import sys

from tests.support import CALLSLIP, add_skill


def test_bash_completes_commands_and_entry_names(project):
    add_skill(project / ".agents", "release", "Cut a release.")
    script = """
        eval "$("$0" completion bash)"
        for line in "callslip sho" "callslip show rel"; do
            COMP_WORDS=($line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMPREPLY=()
            _callslip_completion "$0"; echo "${COMPREPLY[@]}"
        done
    """
    done = subprocess.run(["bash", "-c", script, CALLSLIP], capture_output=True, text=True)
    assert done.stdout.split() == ["show", "release"], done.stderr


def test_long_indexing_shows_progress_only_on_a_terminal(project):
    for number in range(300):
        add_skill(project, f"s{number}", "A skill.")
    script = "from callslip.cli import main, support; support._QUIET_SECONDS = 0; main.main()"
    command = [sys.executable, "-c", script, "--root", ".", "rules", "a.py", "--json"]
    screen, terminal = pty.openpty()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    assert b"of 300 files" in os.read(screen, 4096)
    os.close(screen)
    for path in project.glob("skills/*/SKILL.md"):
        path.touch()
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
