import pytest

from callslip import Registry


@pytest.fixture
def registry(project):
    with Registry.open() as opened:
        yield opened


@pytest.fixture
def history(registry):
    return registry.history


@pytest.fixture
def state(home):
    return home / ".local" / "state" / "callslip"
