from asgiref.sync import async_to_sync

from runs.models import EmbeddingModel, Provider
from runs.search.embedder import Embedder


def test_a_provider_that_takes_only_small_batches_gets_them(db, provider):
    provider.embed, provider.largest_batch = lambda text: [int(text), 1], 10
    Provider.objects.create(name="few", base_url=provider.url)
    embedder, texts = Embedder(EmbeddingModel(provider="few", model="m")), [str(n) for n in range(45)]

    async def embed():
        async with embedder:
            return await embedder.embed(texts)

    assert [round(x / y) for x, y in async_to_sync(embed)()] == list(range(45))
    assert provider.embedded == texts
