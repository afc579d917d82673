import pytest

from tests import services
from tests.chaos.storm import weather


@pytest.mark.skipif(not services.installed(), reason=services.MISSING)
@pytest.mark.timeout(400)
def test_every_run_ends_right_through_every_kind_of_disaster(tmp_path):
    figures = weather(
        tmp_path, seed=1, runs=24, disasters=["kill", "freeze", "restart_redis", "restart_postgres"]
    )
    assert sum(name.startswith("provider faults") for name in figures) == 4
