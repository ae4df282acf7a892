"""Settings to paste by hand, for the hosts whose files Callslip does not edit."""

import json

from callslip.connect.fragments import SERVER, hook_command
from callslip.hosts.known import HOSTS

SETTINGS_FILES = {"hermes": "@/config.yaml", "openclaw": "@/openclaw.json"}

_HERMES = """\
# Add to {path}
hooks:
  pre_llm_call:
    - command: {hook}
      timeout: 30
mcp_servers:
  {server}:
    command: {executable}
    args: ["mcp"]
"""
_OPENCLAW = """\
// Add to {path}
mcp: {{ servers: {{ {server}: {{ command: {executable}, args: ["mcp"] }} }} }}

// Add to a plugin, which OpenClaw needs for text in a prompt
import {{ execFileSync }} from "node:child_process"

export default function register(api) {{
  api.on("before_prompt_build", (event, context) => {{
    const input = JSON.stringify({{
      hook_event_name: "before_prompt_build",
      session_id: context.sessionId,
      cwd: context.workspaceDir,
      prompt: event.prompt,
    }})
    try {{
      const command = ["hook", "--host", "openclaw", "--part", "all"]
      return JSON.parse(execFileSync({executable}, command, {{ input, timeout: 30000 }}))
    }} catch {{
      return {{}}
    }}
  }})
}}
"""


def settings_file(host: str) -> str:
    return HOSTS[host].expand(SETTINGS_FILES[host])


def settings_to_paste(host: str, executable: str) -> str:
    return (_HERMES if host == "hermes" else _OPENCLAW).format(
        path=settings_file(host),
        server=SERVER,
        executable=json.dumps(executable),
        hook=json.dumps(hook_command(executable, "--host", host)),
    )
