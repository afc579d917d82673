"""Which provider and model each agent uses. A run records this once, so that a resume cannot swap them."""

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


def pin_models(document: Document, *, rehearsal: bool) -> Pins:
    used = {agent_id for task in document.tasks for agent_id in task.agent_ids()}
    agents = [agent for agent in document.agents if agent.id in used]
    if rehearsal:
        return {agent.id: REHEARSAL for agent in agents}
    providers = {provider.name: provider for provider in Provider.available()}
    pins = {agent.id: pin(agent, providers) for agent in agents}
    endpoints_for(pins)  # Refuses a bad address or key now, rather than in the worker.
    return pins


def pin(agent: Agent, providers: dict[str, Provider]) -> dict[str, str]:
    if not providers:
        raise NoProviderError
    prefix, colon, model = agent.model.strip().partition(":")
    if colon and prefix in providers:
        provider = providers[prefix]
    else:  # Model names have colons of their own, as in llama3:8b.
        provider, model = next(iter(providers.values())), agent.model.strip()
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
    for name, base_url in {(pin["provider"], pin["base_url"]) for pin in pins.values() if pin != REHEARSAL}:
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
