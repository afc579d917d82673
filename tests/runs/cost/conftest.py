import pytest


@pytest.fixture
def priced(site):
    """Agents whose model costs $0.02 for each of the scripted provider's usual calls."""
    price = {"provider": "environment", "model": "dear", "input": 1000, "cached_input": 100, "output": 1000}
    site.api.put("prices/", json=price).raise_for_status()
    return [{"id": "writer", "model": "dear"}]
