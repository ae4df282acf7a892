import pytest

from tests.hosts.clients import CLIENTS
from tests.support import add_memory, add_rule, add_skill, commit_all, write


@pytest.fixture(scope="session", autouse=True)
def installed_clients(request):
    """Those that the chosen tests name. This runs while npm can still read its settings in the real HOME."""
    for name, client in CLIENTS.items():
        if any(name.partition("-")[0] in item.name for item in request.session.items):
            client.install()


@pytest.fixture(params=CLIENTS)
def client(request, home, library):
    return CLIENTS[request.param](home, library)


@pytest.fixture
def library(project):
    """A committed project. Each text that can reach the model holds a marker word of its own."""
    root = project / ".agents"
    add_skill(root, "release", "Cut a release. MK_skill_line", "MK_skill_body", triggers=["ship it"])
    add_skill(root, "pottery", "Glaze and fire clay. MK_other_line", "MK_uncalled_skill")
    add_memory(root, "staging", "Staging runs on Tuesdays. MK_memory_line", "MK_uncalled_memory")
    add_rule(root, "brief", "MK_always")
    add_rule(root, "python", "MK_path_rule", paths=["src/**/*.py"])
    add_rule(root, "styles", "MK_uncalled_rule", paths=["*.css"])
    for name in ("src/a.py", "src/b.py", "notes.txt", "README"):
        write(project / name, "x = 1\n")
    commit_all(project)
    return project
