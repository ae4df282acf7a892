"""Whole screens. After a change to the look, run with --snapshot-update and look at the pictures."""

import os
import subprocess
import sys
import time

import pytest

from callslip.registry import Registry
from callslip_tui.app import CallslipApp
from tests.support import CHECKOUT, add_memory, add_rule, add_skill, write
from tests.tui.driving import User

NOW = 1_780_315_200  # noon on 2026-06-01, UTC
SMALL, LARGE = (80, 24), (120, 40)
SCREENS = {
    "browse": ["j", "j"],
    "chinese": ["/", *"部署", "enter"],
    "prune": ["2"],
    "try": ["3", "tab", *"src/api/orders.py"],
    "budget": ["4"],
    "problems": ["5"],
    "form": ["j", "j", "e"],
}


@pytest.fixture
def clock():
    real = time.time
    ahead = real() - NOW
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: real() - ahead)
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def look(project, clock, snap_compare):
    """A root that is read alone has no shipped skills. Nothing here is resident with its absolute path."""
    add_skill(project, "release", "Cut a release. Use when asked to tag or publish a version.")
    add_skill(project, "migration", "Change the database schema. Use when adding or dropping a column.")
    add_rule(project, "api", "Every endpoint checks its input.", paths=["src/api/**"])
    body = "**Why:** a mock once hid a broken [[migration]].\n\n- Use the `db` fixture.\n- Roll back."
    add_memory(project, "no-mocks", "Tests use a real database", body, type="feedback", created="2026-05-20")
    add_memory(
        project, "dashboard", "Payments are on the Checkout board", "See [[grafana]].", created="2025-01-05"
    )
    add_memory(
        project,
        "部署顺序",
        "先部署数据库，再部署接口，最后部署前端页面",
        "回滚时顺序相反。\n\n1. 数据库\n2. 接口",
    )
    for name, seconds, day in (("timeout", 30, "2026-04-01"), ("upload-timeout", 60, "2026-05-25")):
        add_memory(
            project,
            name,
            f"The upload request timeout is {seconds} seconds",
            "Set in the gateway.",
            created=day,
        )
    write(project / "src" / "api" / "orders.py", "")
    for path in project.rglob("*.md"):
        os.utime(path, (NOW - 3 * 86_400,) * 2)

    def compare(keys, size):
        async def drive(pilot):
            user = User(pilot)
            await user.settle()
            await user.press(*keys)

        with Registry.open(root=project) as registry:
            return snap_compare(CallslipApp(registry), terminal_size=size, run_before=drive)

    return compare


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "120x40"])
@pytest.mark.parametrize("screen", SCREENS)
def test_screen(look, screen, size):
    assert look(SCREENS[screen], size)


def test_light(look):
    assert look(["2", "T"], SMALL)


def test_no_color(look, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert look(["space", "j"], SMALL)


def test_the_readme_picture_can_be_made(tmp_path):
    subprocess.run([sys.executable, CHECKOUT / "docs" / "tui_picture.py", tmp_path / "tui.svg"], check=True)
    assert "prices-in-cents" in (tmp_path / "tui.svg").read_text("utf-8")
