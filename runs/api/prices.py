"""What models cost. Anyone may look, and staff may set a price of their own."""

from typing import Annotated, Literal

from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, ConfigDict, Field, RootModel
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.api.errors import Error, Refusal, parse_body
from editor.graph.problems import quoted
from runs.cost.prices import tariffs_for
from runs.models import Price, Provider, Run

RECENT_RUNS = 200
Rate = Annotated[float, Field(ge=0, le=1_000_000, description="US dollars for a million tokens.")]


class PriceForm(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    provider: str = Field(min_length=1, max_length=50)
    model: str = Field(min_length=1, max_length=200, description="Or *, for all of the provider's models.")
    input: Rate
    output: Rate
    cached_input: Rate | None = None


class ModelPrice(BaseModel):
    provider: str
    model: str
    source: Literal["own", "list", "maker", "unknown"]
    removable: bool
    input: Rate | None
    cached_input: Rate | None
    output: Rate | None


class PriceList(RootModel[list[ModelPrice]]):
    pass


def prices_in_use(user: object) -> list[ModelPrice]:
    """Of each provider's default model, the models of recent runs, and those that staff have priced."""
    providers = {provider.name: provider for provider in Provider.available()}
    own = set(Price.objects.values_list("provider", "model"))
    recent = Run.objects.visible_to(user).values_list("agent_models", flat=True)[:RECENT_RUNS]
    names = own | {(name, provider.default_model) for name, provider in providers.items()}
    names |= {(pin["provider"], pin["model"]) for pins in recent for pin in pins.values()}
    tariffs = tariffs_for(
        {"provider": name, "model": model, "base_url": providers[name].base_url}
        for name, model in names
        if model and name in providers
    )
    return [
        ModelPrice(
            provider=name,
            model=model,
            source=tariff.source if tariff else "unknown",
            removable=(name, model) in own,
            **(tariff.rates(0)._asdict() if tariff else dict.fromkeys(["input", "cached_input", "output"])),
        )
        for (name, model), tariff in sorted(tariffs.items())
    ]


def set_price(form: PriceForm) -> None:
    names = [provider.name for provider in Provider.available()]
    if form.provider not in names:
        known = f"Choose one of: {', '.join(names)}." if names else "Add one first."
        raise Refusal(f"No provider is named {quoted(form.provider)}. {known}", "no_provider")
    Price.objects.update_or_create(provider=form.provider, model=form.model, defaults=form.model_dump())


class PricesView(APIView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method not in SAFE_METHODS and not request.user.is_staff:
            self.permission_denied(request, "Only staff may set prices.")

    @extend_schema(operation_id="prices_list", responses=PriceList)
    def get(self, request: Request) -> Response:
        return Response([price.model_dump() for price in prices_in_use(request.user)])

    @extend_schema(request=PriceForm, responses={200: PriceList, 400: Error})
    def put(self, request: Request) -> Response:
        """It applies to runs that start or resume from now on."""
        set_price(parse_body(request, PriceForm))
        return self.get(request)

    @extend_schema(
        parameters=[OpenApiParameter(name, str, required=True) for name in ("provider", "model")],
        responses={204: None},
    )
    def delete(self, request: Request) -> Response:
        """Go back to the list price."""
        named = request.query_params
        Price.objects.filter(provider=named.get("provider", ""), model=named.get("model", "")).delete()
        return Response(status=204)
