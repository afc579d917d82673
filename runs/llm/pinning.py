"""Which provider and model each agent uses. A run records this once, so that a resume cannot swap them."""

from editor.graph.nesting import working_agents
from editor.graph.problems import quoted
from editor.graph.schema import Agent, Document
from runs.llm.endpoint import Endpoint, ProviderSetupError
from runs.models import Provider

Pins = dict[str, dict[str, str]]
REHEARSAL = {"provider": "rehearsal", "model": "stand-in", "base_url": ""}


class NoProviderError(ProviderSetupError):
    def __init__(self) -> None:
        super().__init__(
            "No model is set up. Set OPENAI_BASE_URL, OPENAI_API_KEY and SWARM_MODEL, or add a provider on the "
            "Providers page. To try the graph without a model, rehearse it (--rehearse)."
        )


def pin_name(agent_id: str, fallback: int) -> str:
    return f"{agent_id} (fallback {fallback})" if fallback else agent_id


def pin_models(document: Document, *, rehearsal: bool) -> Pins:
    wanted = {
        pin_name(agent.id, fallback): (agent, model.strip())
        for agent in working_agents(document)
        for fallback, model in enumerate([agent.model, *agent.fallback_models])
    }
    if rehearsal:
        return dict.fromkeys(wanted, REHEARSAL)
    providers = {provider.name: provider for provider in Provider.available()}
    pins = {name: pin(agent, model, providers) for name, (agent, model) in wanted.items()}
    endpoints_for(pins)  # Refuses a bad address or key now, rather than in the worker.
    return pins


def pin(agent: Agent, named: str, providers: dict[str, Provider]) -> dict[str, str]:
    if not providers:
        raise NoProviderError
    prefix, colon, model = named.partition(":")
    if colon and prefix in providers:
        provider = providers[prefix]
    else:  # Model names have colons of their own, as in llama3:8b.
        provider, model = next(iter(providers.values())), named
    if not (model or provider.default_model):
        mend = "Set SWARM_MODEL" if provider.from_environment else "Choose one on the Providers page"
        raise ProviderSetupError(
            f"Agent {quoted(agent.id)} names no model, and provider {quoted(provider.name)} has no default model. {mend}."
        )
    return {
        "provider": provider.name,
        "model": model or provider.default_model,
        "base_url": provider.base_url,
    }


def endpoints_for(pins: Pins) -> dict[str, Endpoint]:
    """The pinned providers with today's keys, so that a mended key needs only a resume."""
    providers = {provider.name: provider for provider in Provider.available()}
    endpoints = {}
    for name, base_url in {(pin["provider"], pin["base_url"]) for pin in pins.values() if pin["base_url"]}:
        if name not in providers:
            raise ProviderSetupError(
                f"This run uses provider {quoted(name)} at {base_url}, which is not set up here."
            )
        endpoints[name] = providers[name].endpoint()
        if endpoints[name].base_url != base_url:
            raise ProviderSetupError(
                f"This run uses provider {quoted(name)} at {base_url}, which now points at {endpoints[name].base_url}."
            )
    return endpoints
