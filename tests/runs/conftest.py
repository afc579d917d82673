import pytest

from editor.graph.loading import parse_document
from editor.models import GraphVersion
from runs.starting import plan_run, queue_run
from tests.graphs import chain


@pytest.fixture
def queue(owner):
    """Makes a queued rehearsal in the test's own database, where no worker looks."""

    def queue(document=None):
        document = parse_document(document or chain(2))
        run = plan_run(document, {}, rehearsal=True, token_budget=None)
        queue_run(run, document, GraphVersion.objects.file(owner, document), owner)
        return run

    return queue
