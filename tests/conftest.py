import pytest
from hypothesis import settings
from rest_framework.test import APIClient

from tests.installation import Installation
from tests.provider import ScriptedProvider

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
def shared_site(tmp_path_factory, shared_provider):
    site = Installation(tmp_path_factory.mktemp("site"), shared_provider.environment)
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


@pytest.fixture
def installation(tmp_path, provider):
    """A data folder whose default provider is the scripted one. Nothing is started yet."""
    installation = Installation(tmp_path, provider.environment)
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
