"""Drives lockkeeper, the nearest peer, as a black box: its own environment, and a HOME of its own."""

import json
import subprocess
import sys
from pathlib import Path

REQUIREMENT = "lockkeeper==1.4.0"


def install(folder: Path) -> Path | None:
    """Install it in a new environment at `folder`, and return its command; None if that fails."""
    command = folder / "bin" / "lockkeeper"
    if not command.exists():
        for step in (
            [sys.executable, "-m", "venv", str(folder)],
            [str(folder / "bin" / "python"), "-m", "pip", "install", "--quiet", REQUIREMENT],
        ):
            done = subprocess.run(step, capture_output=True, text=True)
            if done.returncode:
                print(f"{REQUIREMENT} could not be installed: {done.stderr.strip()}", file=sys.stderr)
                return None
    return command


class Lockkeeper:
    """One user of lockkeeper, whose skills go in `skills`, each as `<name>/SKILL.md`.

    Run `index_argv` and `hook_argv` with `env=environment` and `cwd=project`.
    """

    def __init__(self, command: Path, home: Path) -> None:
        self.skills = home / ".claude" / "skills"
        self.project = home / "project"
        self.project.mkdir(parents=True, exist_ok=True)
        self.skills.parent.mkdir(exist_ok=True)
        # With nothing else on its PATH, it cannot find and start an agent that is installed here.
        self.environment = {"HOME": str(home), "PATH": str(command.parent), "LANG": "C.UTF-8"}
        self.index_argv = [str(command), "rebuild"]
        self.hook_argv = [str(command), "route-hook", "--runtime", "claude"]

    def hook_input(self, prompt: str) -> str:
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "bench", "prompt": prompt}
        return json.dumps(event | {"cwd": str(self.project)})

    def index(self) -> None:
        self._run(self.index_argv, "")

    def offers(self, prompt: str) -> list[str]:
        """The folder names of the skills that its hook offers for a prompt, in its order."""
        reply = self._run(self.hook_argv, self.hook_input(prompt))
        context = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply.strip() else ""
        return [line.split("/")[-2] for line in context.splitlines() if line.endswith("/SKILL.md")]

    def ranks(self, prompt: str) -> list[str]:
        """The folder names of the skills that its search finds, best first."""
        argv = [self.index_argv[0], "search", "--runtime", "claude", "--json", "--stdin"]
        return [
            Path(hit["source_path"]).parent.name for hit in json.loads(self._run(argv, prompt))["results"]
        ]

    def _run(self, argv: list[str], stdin: str) -> str:
        done = subprocess.run(
            argv, input=stdin, env=self.environment, cwd=self.project, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            raise RuntimeError(f"lockkeeper {argv[1]} failed: {done.stderr or done.stdout}")
        return done.stdout
