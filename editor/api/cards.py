"""The agent library: a user's own cards, then the built-in ones."""

from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from pydantic import Field, RootModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor import models
from editor.api.errors import Error, parse_body
from editor.gallery import Card, built_in_cards


class AgentCard(Card):
    id: int | None = Field(description="Null for a built-in card.")


class AgentCardList(RootModel[list[AgentCard]]):
    pass


def _stored(card: Card) -> dict[str, Any]:
    return card.model_dump(mode="json", exclude_defaults=True)


def _own_cards(request: Request) -> QuerySet[models.AgentCard]:
    return models.AgentCard.objects.filter(Q(owner=request.user))


def _own_card(request: Request, card_id: int) -> models.AgentCard:
    return get_object_or_404(_own_cards(request), pk=card_id)


class CardsView(APIView):
    @extend_schema(responses=AgentCardList)
    def get(self, request: Request) -> Response:
        own = [{"id": row.pk, **row.card} for row in _own_cards(request)]
        return Response(own + [{"id": None, **_stored(card)} for card in built_in_cards()])

    @extend_schema(request=Card, responses={201: AgentCard, 400: Error})
    def post(self, request: Request) -> Response:
        row = models.AgentCard(owner_id=request.user.pk, card=_stored(parse_body(request, Card)))
        row.save()
        return Response({"id": row.pk, **row.card}, 201)


class CardView(APIView):
    @extend_schema(request=Card, responses={200: AgentCard, 400: Error})
    def put(self, request: Request, card_id: int) -> Response:
        row = _own_card(request, card_id)
        row.card = _stored(parse_body(request, Card))
        row.save()
        return Response({"id": row.pk, **row.card})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, card_id: int) -> Response:
        _own_card(request, card_id).delete()
        return Response(status=204)
