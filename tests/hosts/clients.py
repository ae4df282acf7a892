"""The four real clients: installed from npm at pinned versions, and run against the fake model."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.hosts.fake_model import URL
from tests.support import CALLSLIP, CHECKOUT, write

INSTALLS = CHECKOUT / "build" / "clients"


class Client:
    """One host in one project, with an environment that is built from nothing."""

    name: str
    package: str
    version: str
    binary: str  # a glob below node_modules
    skills: str  # the project folder in which it finds skills by itself
    instructions: str
    bundled_skill = "skill-creator"
    resume: tuple[str, ...]
    allow_shell = ()

    def __init__(self, home, project):
        self.home, self.project = home, project
        self.executable = self.install()
        (home / "tmp").mkdir(exist_ok=True)
        self.env = {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": os.pathsep.join([str(Path(shutil.which("node")).parent), "/usr/bin", "/bin"]),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "CALLSLIP_MANAGED": str(home / "managed" / "callslip"),
        }
        self.env |= self.configure()

    @classmethod
    def install(cls):
        folder = INSTALLS / f"{cls.name}-{cls.version}"
        if not (folder / "installed").exists():
            options = ["--ignore-scripts", "--no-save", "--no-package-lock", "--no-audit", "--no-fund"]
            wanted = f"{cls.package}@{cls.version}"
            subprocess.run(["npm", "install", "--prefix", folder, *options, wanted], check=True)
            write(folder / "installed", "")
        return str(min((folder / "node_modules").glob(cls.binary), key=lambda path: len(str(path))))

    def put_callslip_on_path(self):
        self.env["PATH"] += os.pathsep + os.path.dirname(CALLSLIP)

    def say(self, prompt, *steps, resume=False, options=(), cwd=None):
        """Send one prompt, which the model answers with `steps`. Returns the requests that it received."""
        cwd = str(cwd or self.project)
        argv = [self.executable, *self.arguments(prompt, [*options, *(self.resume if resume else ())])]
        job = {"argv": argv, "cwd": cwd, "env": self.env | {"PWD": cwd}, "steps": steps}
        isolated = ["unshare", "-n" if os.getuid() == 0 else "-rn", sys.executable]
        done = subprocess.run(
            [*isolated, "-m", "tests.hosts.fake_model"],
            input=json.dumps(job),
            cwd=CHECKOUT,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        self.last_run = run = json.loads(done.stdout)
        assert run["status"] == 0, run["output"]
        return [request["text"] for request in run["requests"] if request["turn"]]


class ClaudeCode(Client):
    name, package, version = "claude-code", "@anthropic-ai/claude-code", "2.1.358"
    binary = "@anthropic-ai/claude-code-linux-*/claude"
    skills, instructions, resume = ".claude/skills", "CLAUDE.md", ("--continue",)
    bundled_skill = "update-config"
    allow_saving = ("--allowedTools=mcp__callslip__remember",)

    def configure(self):
        trust = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
        write(self.home / ".claude.json", json.dumps(trust))
        off = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS")
        switches = dict.fromkeys((*off, "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"), "1")
        return {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "dummy", **switches}

    def arguments(self, prompt, options):
        return ["-p", prompt, *options]

    def read(self, path):
        return {"tool": "Read", "input": {"file_path": str(self.project / path)}}

    def call(self, tool, **arguments):
        return {"tool": f"mcp__callslip__{tool}", "input": arguments}

    def run(self, command):
        return {"tool": "Bash", "input": {"command": command}}

    def load_skill(self, name):
        return {"tool": "Skill", "input": {"skill": name}}

    def delegate(self, task, agent="general-purpose"):
        return [{"tool": "Agent", "input": {"description": "Help", "prompt": task, "subagent_type": agent}}]


class Codex(Client):
    name, package, version = "codex", "@openai/codex", "0.177.3"
    binary = "@openai/codex-linux-*/vendor/*/bin/codex"
    skills, instructions, resume = ".agents/skills", "AGENTS.md", ("resume", "--last")
    allow_saving = ("-c", 'mcp_servers.callslip.tools.remember.approval_mode="approve"')

    def configure(self):
        settings = f"""\
model_provider = "fake"
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
analytics.enabled = false
features.plugins = false
features.apps = false

[model_providers.fake]
name = "fake"
base_url = "{URL}/v1"
env_key = "FAKE_KEY"
wire_api = "responses"

[projects."{self.project}"]
trust_level = "trusted"
"""
        write(self.home / ".codex" / "config.toml", settings)
        return {"FAKE_KEY": "dummy"}

    def arguments(self, prompt, options):
        # The flag stands in for the user's approval in /hooks, which needs a terminal.
        return ["exec", "--dangerously-bypass-hook-trust", *options, prompt]

    def read(self, path):
        return self.run(f"cat {path}")

    def run(self, command):
        return {"tool": "exec_command", "input": {"cmd": command, "login": False}}

    def call(self, tool, **arguments):
        return {"tool": tool, "namespace": "mcp__callslip", "input": arguments}

    def delegate(self, task, fork="none"):
        spawn = {"task_name": "help", "message": task, "fork_turns": fork}
        return [
            {"tool": "spawn_agent", "namespace": "collaboration", "input": spawn},
            {"tool": "wait_agent", "namespace": "collaboration", "input": {}, "unless": "NEW_TASK"},
        ]


class Gemini(Client):
    name, package, version = "gemini", "@google/gemini-cli", "0.72.0"
    binary = ".bin/gemini"
    skills, instructions, resume = ".agents/skills", "GEMINI.md", ("--resume", "latest")
    allow_shell = ("--yolo",)

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        write(self.home / ".gemini" / "settings.json", json.dumps(settings))
        trust = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "dummy", **trust}

    def arguments(self, prompt, options):
        return ["-p", prompt, "--model", "gemini-2.5-pro", *options]

    def read(self, path):
        return {"tool": "read_file", "input": {"file_path": path}}

    def call(self, tool, **arguments):
        return {"tool": f"mcp_callslip_{tool}", "input": arguments}

    def run(self, command):
        return {"tool": "run_shell_command", "input": {"command": command}}

    def delegate(self, task):
        return [{"tool": "invoke_agent", "input": {"agent_name": "generalist", "prompt": task}}]


class OpenCode(Client):
    name, package, version = "opencode", "opencode-ai", "1.19.5"
    binary = "opencode-linux-*/bin/opencode"
    skills, instructions, resume = ".agents/skills", "AGENTS.md", ("--continue",)
    bundled_skill = "customize-opencode"

    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"},
            "models": {"model": {"limit": {"context": 200_000, "output": 8_000}}},
        }
        settings = {"share": "disabled", "provider": {"fake": provider}}
        write(self.home / ".config" / "opencode" / "opencode.json", json.dumps(settings))
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        return {f"OPENCODE_DISABLE_{name}": "1" for name in off} | {"npm_config_offline": "true"}

    def arguments(self, prompt, options):
        return ["run", "--model", "fake/model", *options, prompt]

    def read(self, path):
        return {"tool": "read", "input": {"filePath": str(self.project / path)}}

    def run(self, command):
        return {"tool": "bash", "input": {"command": command, "description": "Run it"}}

    def call(self, tool, **arguments):
        return {"tool": f"callslip_{tool}", "input": arguments}

    def delegate(self, task):
        return [
            {"tool": "task", "input": {"description": "Help", "prompt": task, "subagent_type": "general"}}
        ]


CLIENTS = {client.name: client for client in (ClaudeCode, Codex, Gemini, OpenCode)}
