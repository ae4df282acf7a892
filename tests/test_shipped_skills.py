import re
import shlex

import click
import pytest

from callslip.cli.main import main
from tests.support import CHECKOUT

SKILLS = sorted((CHECKOUT / "skills").glob("*/SKILL.md"))


@pytest.mark.parametrize("skill", SKILLS, ids=lambda path: path.parent.name)
def test_every_command_and_option_that_a_skill_teaches_exists(skill):
    text = skill.read_text().replace("\\\n", " ")
    examples = re.findall(r"(?:`|^ *)callslip ([a-z][^`\n]*)", text, re.MULTILINE)
    assert examples
    for example in examples:
        command, words = main, shlex.split(example, comments=True)
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, example
        options = {option for parameter in command.params for option in parameter.opts} | {"--help"}
        assert {word for word in words if word.startswith("--")} <= options, example
