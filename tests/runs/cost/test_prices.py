import json
import subprocess
import sys

import pytest
from genai_prices import Usage
from genai_prices.data import providers

from runs.cost.prices import ListedTariff, list_price
from runs.cost.wording import dollars
from runs.llm.answer import Tokens
from runs.llm.presets import PRESETS


@pytest.mark.parametrize("tokens", [Tokens(1200, 300, 1024), Tokens(400_000, 9000)])
def test_our_arithmetic_agrees_with_the_library_for_every_listed_model(tokens):
    usage = Usage(input_tokens=tokens.input, output_tokens=tokens.output, cache_read_tokens=tokens.cached)
    for provider in providers:
        for model in provider.models:
            ours = ListedTariff(model, "list").rates(tokens.input).cost(tokens)
            assert ours == pytest.approx(float(model.calc_price(usage, provider).total_price)), model.id


@pytest.mark.parametrize(
    ("preset", "model", "source"),
    [
        ("openai", "gpt-4o-mini", "list"),
        ("anthropic", "claude-sonnet-4-5", "list"),
        ("gemini", "models/gemini-2.5-flash", "list"),
        ("deepseek", "deepseek-chat", "list"),
        ("openrouter", "openai/gpt-4o", "list"),
        ("vllm", "gpt-4o-mini", "maker"),
        ("ollama", "gpt-oss:20b", None),
        ("ollama", "deepseek-r1", None),
        ("openai", "no-such-model", None),
        ("openai", "whisper-1", None),
    ],
)
def test_a_model_is_priced_by_where_it_runs(preset, model, source):
    [url] = [known.base_url for known in PRESETS if known.id == preset]
    assert getattr(list_price(url, model), "source", None) == source


@pytest.mark.parametrize(
    ("extra", "tokens"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 64}}, (100, 5, 64)),
        ({"prompt_cache_hit_tokens": 64, "prompt_tokens_details": None}, (100, 5, 64)),
        ({"total_tokens": 305}, (100, 205, 0)),
        ({"prompt_tokens_details": {"cached_tokens": 999}, "completion_tokens": -1}, (100, 0, 100)),
    ],
)
def test_usage_is_read_as_providers_report_it(extra, tokens):
    assert Tokens.reported({"prompt_tokens": 100, "completion_tokens": 5} | extra) == tokens


def test_a_small_amount_never_reads_as_zero():
    amounts = [0, 0.0000066, 0.01234, 0.5, 0.9999, 1234.567]
    assert [*map(dollars, amounts)] == ["$0.00", "$0.0000066", "$0.0123", "$0.50", "$1.00", "$1,234.57"]


def test_only_staff_set_prices(api, outsider_api, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-unused")
    monkeypatch.setenv("SWARM_MODEL", "gpt-4o-mini")
    price = {"provider": "environment", "model": "gpt-4o-mini", "input": 1, "output": 2}
    address = "/api/prices/?provider=environment&model=gpt-4o-mini"
    assert outsider_api.put(address, price).status_code == outsider_api.delete(address).status_code == 403
    assert api.put(address, price | {"input": -1}).status_code == 400
    assert "Choose one of: environment" in api.put(address, price | {"provider": "x"}).json()["detail"]
    assert api.put(address, price).json() == [price | {"cached_input": 1, "source": "own", "removable": True}]
    api.delete(address)
    assert [(row["source"], row["input"]) for row in outsider_api.get(address).json()] == [("list", 0.15)]


def test_the_price_list_is_not_loaded_at_start_up(tmp_path):
    code = (
        "import sys, json; from swarm_site.bootstrap import bootstrap; bootstrap(); import swarm_site.urls, "
        "swarm_site.cli.foreground; print(json.dumps([*sys.modules]))"
    )
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code], env={"SWARM_HOME": tmp_path}))
    assert "runs.cost.prices" in loaded
    assert "genai_prices" not in loaded
