"""Setting up providers. Keys go in, and never come out."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field, RootModel
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import BasePermission, IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.api.errors import Error, parse_body
from editor.graph.problems import GraphError, Problem, quoted
from runs.limits.quota import NO_LIMITS, Limits
from runs.llm.endpoint import ENVIRONMENT, Endpoint, ProviderSetupError, address_fault
from runs.llm.errors import ProviderError
from runs.llm.pinning import REHEARSAL
from runs.llm.presets import PRESETS, Preset
from runs.models import Provider
from runs.replies import Reply

if TYPE_CHECKING:
    from runs.llm.client import Client

T = TypeVar("T")
PROBE_SECONDS = 45  # A local server may have to load its model first.
ModelName = Annotated[str, Field(max_length=200)]


class ProviderReply(Reply):
    name: str
    preset: str
    base_url: str
    default_model: str
    is_default: bool
    has_key: bool
    from_environment: bool
    limits: Limits
    models: list[str] = Field(validation_alias="model_names")


class ProviderList(RootModel[list[ProviderReply]]):
    pass


class PresetList(RootModel[list[Preset]]):
    pass


class ProviderForm(BaseModel):
    """What is left out stays as it was."""

    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = Field(default="", max_length=50)
    preset: str = Field(default="", max_length=30)
    base_url: str = Field(default="", max_length=500)
    api_key: str = Field(default="", max_length=8000, json_schema_extra={"writeOnly": True})
    default_model: ModelName = ""
    is_default: bool = False
    limits: Limits = NO_LIMITS
    models: list[ModelName] = Field(default=[], max_length=5000)


class ModelNames(BaseModel):
    models: list[str]


class TestResult(BaseModel):
    detail: str
    seconds: float


def fault(field: str, message: str) -> GraphError:
    return GraphError([Problem(message=message, code="invalid", field=field)])


def fill(provider: Provider, form: ProviderForm) -> Endpoint:
    given = form.model_dump(exclude_unset=True)
    base_url = given.get("base_url", provider.base_url).rstrip("/")
    if complaint := address_fault(base_url):
        raise fault("base_url", f"The address {complaint}.")
    if "api_key" in given:
        provider.set_key(form.api_key)
    elif provider.has_key and base_url != provider.base_url.rstrip("/"):
        # Otherwise a saved key could be read by pointing the provider at one's own server.
        raise fault("api_key", "The address has changed, so enter the key again.")
    provider.base_url, provider.model_names = base_url, given.get("models", provider.model_names)
    for name in given.keys() & {"name", "preset", "default_model", "is_default", "limits"}:
        setattr(provider, name, given[name])
    try:
        return provider.endpoint()
    except ProviderSetupError as error:
        raise fault("api_key", str(error)) from None


@transaction.atomic
def save(provider: Provider, form: ProviderForm, status: int) -> Response:
    fill(provider, form)
    others = Provider.objects.exclude(pk=provider.pk)
    if not provider.name.replace("-", "").replace("_", "").isalnum():
        raise fault("name", "Give the provider a name of letters, digits, hyphens and underscores.")
    reserved = (ENVIRONMENT, REHEARSAL["provider"], "presets", "models", "test")
    if provider.name in reserved or others.filter(name=provider.name).exists():
        raise fault("name", f"The name {quoted(provider.name)} is taken. Choose another.")
    if provider.is_default:
        others.update(is_default=False)
    provider.save()
    return Response(listed(next(saved for saved in Provider.available() if saved.pk == provider.pk)), status)


def listed(provider: Provider) -> dict[str, object]:
    reply = ProviderReply.model_validate(provider).model_dump()
    # Only the environment can hold a faulty address, and the fault may be that it has a password in it.
    return reply | ({"base_url": ""} if address_fault(provider.base_url) else {})


class ProvidersView(APIView):
    def get_permissions(self) -> list[BasePermission]:
        return [*super().get_permissions(), *[IsAdminUser()] * (self.request.method != "GET")]  # type: ignore[list-item]

    @extend_schema(operation_id="providers_list", responses=ProviderList)
    def get(self, _: Request) -> Response:
        return Response([listed(provider) for provider in Provider.available()])

    @extend_schema(request=ProviderForm, responses={201: ProviderReply, 400: Error})
    def post(self, request: Request) -> Response:
        return save(Provider(), parse_body(request, ProviderForm), 201)


class ProviderView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=ProviderForm, responses={200: ProviderReply, 400: Error})
    def patch(self, request: Request, name: str) -> Response:
        return save(get_object_or_404(Provider, name=name), parse_body(request, ProviderForm), 200)

    @extend_schema(responses={204: None})
    def delete(self, _: Request, name: str) -> Response:
        get_object_or_404(Provider, name=name).delete()
        return Response(status=204)


@extend_schema(operation_id="providers_presets", responses=PresetList)
@api_view(["GET"])
def presets(_: Request) -> Response:
    return Response([preset.model_dump() for preset in PRESETS])


def probe(request: Request, action: Callable[["Client", Provider], Awaitable[T]]) -> T:
    """Try a form that need not be saved. Naming a saved provider lends its key."""
    from runs.llm.client import Client

    form = parse_body(request, ProviderForm)
    provider = next(
        (saved for saved in Provider.available() if saved.name == form.name), Provider(name="new")
    )
    endpoint = fill(provider, form)

    async def act() -> T:
        client = Client(endpoint)
        try:
            return await asyncio.wait_for(action(client, provider), PROBE_SECONDS)
        finally:
            await client.close()

    try:
        return asyncio.run(act())
    except TimeoutError:
        raise GraphError.because(
            f"The provider did not answer within {PROBE_SECONDS} s.", "provider"
        ) from None
    except ProviderError as error:
        raise GraphError.because(str(error), "provider") from None


@extend_schema(request=ProviderForm, responses={200: ModelNames, 400: Error})
@api_view(["POST"])
@permission_classes([IsAdminUser])
def models(request: Request) -> Response:
    """Ask the provider which models it has."""
    return Response({"models": probe(request, lambda client, _: client.model_names())})


@extend_schema(request=ProviderForm, responses={200: TestResult, 400: Error})
@api_view(["POST"])
@permission_classes([IsAdminUser])
def test(request: Request) -> Response:
    """Make one very short call, just as a run would."""

    async def call(client: "Client", provider: Provider) -> TestResult:
        if not provider.default_model:
            raise fault("default_model", "Choose a model to test.")
        started = time.monotonic()
        await client.try_model(provider.default_model)
        return TestResult(detail=f"{provider.default_model} answered.", seconds=time.monotonic() - started)

    return Response(probe(request, call).model_dump())
