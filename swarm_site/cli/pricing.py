"""The command that shows and sets prices."""

from typing import Annotated

import typer

from swarm_site.cli.files import refusing
from swarm_site.cli.options import AsJson
from swarm_site.cli.terminal import result, result_as_json

commands = typer.Typer()

SOURCES = {"own": "set here", "list": "list price", "maker": "its maker's list price"}


@commands.command()
def prices(
    model: Annotated[
        str | None,
        typer.Argument(metavar="[PROVIDER:MODEL]", help="The model to price, or PROVIDER:* for all."),
    ] = None,
    input_rate: Annotated[
        float | None, typer.Option("--input", help="Dollars for a million tokens sent.")
    ] = None,
    output: Annotated[float | None, typer.Option(help="Dollars for a million tokens received.")] = None,
    cached_input: Annotated[
        float | None, typer.Option(help="Dollars for a million cached tokens sent.")
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Go back to the list price.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the prices of the models in use, or set one."""
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from pydantic import ValidationError

    from runs.api.prices import PriceForm, prices_in_use, set_price
    from runs.cost.wording import dollars
    from runs.models import Price

    provider, _, name = (model or "").partition(":")
    rates = {"input": input_rate, "output": output, "cached_input": cached_input}
    if forget:
        if not Price.objects.filter(provider=provider, model=name).delete()[0]:
            raise typer.BadParameter("Name a PROVIDER:MODEL whose price was set here.")
    elif model or any(rate is not None for rate in rates.values()):
        try:
            form = PriceForm.model_validate({"provider": provider, "model": name, **rates})
        except ValidationError:
            raise typer.BadParameter(
                "Give PROVIDER:MODEL, --input and --output, in dollars from 0 up."
            ) from None
        with refusing():
            set_price(form)
    listed = prices_in_use(owner)
    if as_json:
        result_as_json([price.model_dump() for price in listed])
        return
    for price in listed:
        each = [dollars(rate) for rate in (price.input, price.cached_input, price.output) if rate is not None]
        said = "{} in, {} cached, {} out, for a million tokens ({})"
        result(
            f"{price.provider}:{price.model}  {said.format(*each, SOURCES[price.source]) if each else 'unknown'}"
        )
