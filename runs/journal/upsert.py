"""Writes many rows with one prepared statement. `bulk_create` compiles its SQL anew each time, which cost
more than the rest of a task."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from operator import itemgetter
from typing import Any

from django.db import connections, models

ROWS_AT_ONCE = 500
AS_THEY_ARE = (
    models.CharField,
    models.TextField,
    models.IntegerField,
    models.FloatField,
    models.BooleanField,
)


def adapter(field: "models.Field[Any, Any]", connection: Any) -> Callable[[Any], Any]:
    if isinstance(field, models.DateTimeField):
        return partial(connection.ops.adapt_datetimefield_value)
    if isinstance(field, models.JSONField):
        return partial(connection.ops.adapt_json_value, encoder=None)
    return cache(partial(field.get_db_prep_save, connection=connection))  # The run's id, in every row.


class Upsert:
    """Inserts rows, or overwrites those that match the model's unique constraint."""

    def __init__(self, model: type[models.Model]) -> None:
        self._meta = model._meta
        self._fields = [field for field in self._meta.concrete_fields if not field.primary_key]
        self._values_of = itemgetter(*(field.attname for field in self._fields))

    @cached_property
    def _sql(self) -> tuple[str, str, str]:
        """What comes before the rows, one row, and what comes after."""
        quote = connections["default"].ops.quote_name
        columns = {field.name: quote(str(field.column)) for field in self._fields}
        unique = self._meta.constraints[0].fields  # type: ignore[attr-defined]
        updates = [f"{column} = excluded.{column}" for name, column in columns.items() if name not in unique]
        target = [
            # PostgreSQL limits the size of an index entry, so there it holds a hash of any unbounded text.
            f"md5({columns[name]})"
            if connections["default"].vendor == "postgresql"
            and isinstance(self._meta.get_field(name), models.TextField)
            else columns[name]
            for name in unique
        ]
        return (
            f"INSERT INTO {quote(self._meta.db_table)} ({', '.join(columns.values())}) VALUES ",
            f"({', '.join(['%s'] * len(columns))})",
            f" ON CONFLICT ({', '.join(target)}) DO UPDATE SET {', '.join(updates)}",
        )

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> None:
        """Each row is the `vars` of a model instance."""
        if not rows:
            return
        connection = connections["default"]
        values = [list(self._values_of(row)) for row in rows]
        for index, field in enumerate(self._fields):
            if not isinstance(field, AS_THEY_ARE):
                adapt = adapter(field, connection)
                for row in values:
                    row[index] = None if row[index] is None else adapt(row[index])
        head, one_row, tail = self._sql
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.executemany(head + one_row + tail, values)
                return
            # There `executemany` opens a pipeline, in which a frozen worker would keep its locks for ever.
            for start in range(0, len(values), ROWS_AT_ONCE):
                some = values[start : start + ROWS_AT_ONCE]
                cursor.execute(
                    head + ", ".join([one_row] * len(some)) + tail, list(chain.from_iterable(some))
                )
