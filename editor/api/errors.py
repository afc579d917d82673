"""Gives every refusal one shape: a sentence for a person, and fields for a program."""

from typing import Any, TypeVar

from django.core.exceptions import RequestDataTooBig
from pydantic import BaseModel, ValidationError
from rest_framework import exceptions, views
from rest_framework.request import Request
from rest_framework.response import Response

from editor.graph.problems import GraphError, Problem, UserError, quoted
from editor.graph.schema import MAX_BYTES

Body = TypeVar("Body", bound=BaseModel)


class Error(BaseModel):
    detail: str
    code: str | None = None
    problems: list[Problem] | None = None
    cycle: list[str] | None = None


class Refusal(UserError):
    """Further keywords are added to the reply."""

    def __init__(self, detail: str, code: str | None = None, status: int = 400, **extra: Any) -> None:
        super().__init__(detail)
        self.status = status
        self.body = {"detail": detail, **({"code": code} if code else {}), **extra}


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RequestDataTooBig):
        error = _too_large()
    if isinstance(error, Refusal):
        return Response(error.body, error.status)
    if isinstance(error, GraphError):
        cycle = next((problem.cycle for problem in error.problems if problem.cycle), None)
        code = "cycle" if cycle else error.problems[0].code
        body = Error(detail=str(error), code=code, problems=error.problems, cycle=cycle)
        return Response(body.model_dump(exclude_none=True), 400)
    response = views.exception_handler(error, context)
    if response is not None:
        if isinstance(error, exceptions.ValidationError):
            response.data = {"detail": _sentences(error.detail), "code": "invalid"}
        else:
            response.data["code"] = response.data["detail"].code
    return response


def _sentences(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{field}: {_sentences(errors)}" for field, errors in detail.items())
    return " ".join(map(_sentences, detail)) if isinstance(detail, list) else str(detail)


def _too_large() -> Refusal:
    return Refusal(f"The request is larger than the limit of {MAX_BYTES // 2**20} MB.", "too_large", 413)


def request_data(request: Request) -> Any:
    # Django's own limit does not cover JSON that is parsed from the stream, nor uploaded files.
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BYTES + 2**16:
        raise _too_large()
    try:
        return request.data
    except RecursionError:
        raise Refusal("The request is nested too deeply.", "too_large") from None


def parse_body(request: Request, model: type[Body]) -> Body:
    return validated(request_data(request) or {}, model)


def validated(data: Any, model: type[Body]) -> Body:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = []
        for detail in error.errors()[:20]:
            field = ".".join(map(str, detail["loc"]))
            cause = detail["msg"].removeprefix("Value error, ").rstrip(".")
            message = f"{quoted(field)}: {cause}." if field else "The body must be a JSON object."
            if not field and detail["type"] == "value_error":
                message = f"{cause}."
            problems.append(Problem(message=message, code="invalid", field=field or None))
        raise GraphError(problems) from None
