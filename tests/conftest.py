import shutil

import pytest
from hypothesis import settings
from rest_framework.test import APIClient

from tests import services
from tests.installation import Installation
from tests.provider import ScriptedProvider
from tests.settings import DATABASES, ON_POSTGRESQL

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_provider():
    with ScriptedProvider() as server:
        yield server
        server.shutdown()


@pytest.fixture
def provider(shared_provider):
    shared_provider.reset()
    return shared_provider


@pytest.fixture(scope="session")
def postgres():
    """A real server. `postgres.new_database()` gives a value for SWARM_DATABASE_URL."""
    if not services.installed():
        pytest.skip(services.MISSING)
    with services.Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis(postgres):
    with services.Redis() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if ON_POSTGRESQL:
        DATABASES["default"]["PORT"] = request.getfixturevalue("postgres").port


def database_environment(request):
    """With SWARM_TEST_POSTGRESQL=1, every test runs on PostgreSQL and Redis."""
    if not ON_POSTGRESQL:
        return {}
    return services.shared_environment(request.getfixturevalue("postgres"), request.getfixturevalue("redis"))


@pytest.fixture(scope="session")
def shared_site(request, tmp_path_factory, shared_provider):
    site = Installation(
        tmp_path_factory.mktemp("site"), shared_provider.environment | database_environment(request)
    )
    yield site.serve()
    site.close()


@pytest.fixture
def site(shared_site, provider):
    """The running server. It keeps the graphs and runs of earlier tests, and may log no error."""
    logged = len(shared_site.log)
    yield shared_site
    if shared_site.server.poll() is not None:
        shared_site.serve()
    shared_site.cancel_runs()
    assert "Traceback" not in shared_site.log[logged:]


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory):
    """Migrated once, since that would be most of the time that a test of a command takes."""
    first = Installation(tmp_path_factory.mktemp("empty"))
    assert first.swarm("runs").returncode == 0
    return first.folder / "home"


@pytest.fixture
def installation(request, tmp_path, provider, empty_home):
    """An empty data folder whose default provider is the scripted one. Nothing is started yet."""
    if not ON_POSTGRESQL:
        shutil.copytree(empty_home, tmp_path / "home")
    installation = Installation(tmp_path, provider.environment | database_environment(request))
    yield installation
    installation.close()


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_superuser("owner")


def signed_in(user):
    client = APIClient()
    client.force_login(user)
    return client


@pytest.fixture
def api(owner):
    return signed_in(owner)


@pytest.fixture
def outsider_api(django_user_model):
    return signed_in(django_user_model.objects.create_user("outsider"))


@pytest.fixture
def priced(site):
    """Agents whose model costs $0.02 for each of the scripted provider's usual calls."""
    price = {"provider": "environment", "model": "dear", "input": 1000, "cached_input": 100, "output": 1000}
    site.api.put("prices/", json=price).raise_for_status()
    return [{"id": "writer", "model": "dear"}]
