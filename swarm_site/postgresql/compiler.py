"""JSON is stored as text, so a query that looks inside it must parse it first."""

from typing import Any

from django.db.backends.postgresql import compiler
from django.db.models import Func, JSONField
from django.db.models.fields.json import HasKeyLookup, KeyTransform


class Parsed(Func):
    # jsonb refuses a whole value that holds a NUL anywhere. Only the search sees the stand-in.
    template = r"replace((%(expressions)s)::text, E'\\u0000', E'\\u2400')::jsonb"
    output_field = JSONField()


def parsing(node: Any) -> Any:
    inner, *others = node.get_source_expressions()
    if isinstance(inner, Parsed):
        return node
    node = node.copy()
    node.set_source_expressions(
        [parsing(inner) if isinstance(inner, KeyTransform) else Parsed(inner), *others]
    )
    return node


class SQLCompiler(compiler.SQLCompiler):
    def compile(self, node: Any) -> Any:
        return super().compile(parsing(node) if isinstance(node, KeyTransform | HasKeyLookup) else node)


class SQLUpdateCompiler(compiler.SQLUpdateCompiler, SQLCompiler):
    pass


class SQLDeleteCompiler(compiler.SQLDeleteCompiler, SQLCompiler):
    pass


class SQLAggregateCompiler(compiler.SQLAggregateCompiler, SQLCompiler):
    pass


SQLInsertCompiler = compiler.SQLInsertCompiler
