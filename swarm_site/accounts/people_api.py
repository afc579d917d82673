"""Everyone's accounts. Anyone may list the names, to share a graph. Staff add and change accounts."""

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field, RootModel
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.api.errors import Error, Refusal, parse_body
from runs.replies import Reply, Time
from swarm_site.accounts.credentials import new_account, set_password


class Person(Reply):
    id: int
    name: str = Field(validation_alias="username")
    is_staff: bool
    is_superuser: bool
    is_active: bool
    last_login: Time | None


class People(RootModel[list[Person]]):
    pass


class Names(RootModel[list[str]]):
    pass


class NewPerson(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(max_length=1000)
    password: str = Field(max_length=1000)
    is_staff: bool = False


class PersonChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    password: str | None = Field(None, max_length=1000)
    is_staff: bool | None = None
    is_active: bool | None = Field(None, description="While false, its sessions and tokens do not work.")


def shown(user: User) -> dict[str, object]:
    return Person.model_validate(user).model_dump(mode="json")


def require_superuser(request: Request) -> None:
    if not request.user.is_superuser:
        raise Refusal("Only a superuser may add or change staff.", "no_access", 403)


@extend_schema(responses=Names)
@api_view(["GET"])
def names(_: Request) -> Response:
    return Response(
        list(User.objects.filter(is_active=True).order_by("username").values_list("username", flat=True))
    )


class PeopleView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(operation_id="people_list", responses=People)
    def get(self, _: Request) -> Response:
        return Response([shown(user) for user in User.objects.order_by("-is_active", "username")])

    @extend_schema(request=NewPerson, responses={201: Person, 400: Error})
    def post(self, request: Request) -> Response:
        body = parse_body(request, NewPerson)
        if body.is_staff:
            require_superuser(request)
        set_password(user := new_account(body.name, staff=body.is_staff), body.password)
        return Response(shown(user), 201)


@extend_schema(request=PersonChange, responses={200: Person, 400: Error})
@api_view(["PATCH"])
@permission_classes([IsAdminUser])
def person(request: Request, user_id: int) -> Response:
    user, body = get_object_or_404(User, id=user_id), parse_body(request, PersonChange)
    if user == request.user:
        raise Refusal(
            "You cannot change your own account here. Your account page changes your password.", "invalid"
        )
    if body.is_staff or user.is_staff or user.is_superuser:
        require_superuser(request)
    vars(user).update(body.model_dump(exclude={"password"}, exclude_none=True))
    if body.password is None:
        user.save()
    else:
        set_password(user, body.password)
    return Response(shown(user))
