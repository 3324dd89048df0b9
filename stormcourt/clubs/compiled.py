"""SQL that is built once, for the few statements that every request or every move runs.

Django takes about ten times as long to build such a statement as SQLite takes to run it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model, QuerySet

M = TypeVar("M", bound=Model)
_KEY = "\x01key\x01"


class Lookup:
    """A `values_list` query that takes one string."""

    def __init__(self, query: Callable[[str], QuerySet[Any, Any]]) -> None:
        self._query = query

    @cached_property
    def _plan(self) -> tuple[Any, str, Sequence[Any], Any]:
        compiler = self._query(_KEY).query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return compiler, sql, params, compiler.get_converters([column for column, _, _ in compiler.select])

    def all(self, key: str) -> list[Any]:
        compiler, sql, params, converters = self._plan
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(sql, [key if param == _KEY else param for param in params])
            return list(compiler.apply_converters(cursor.fetchall(), converters))

    def first(self, key: str) -> Any:
        return next(iter(self.all(key)), None)


def columns(model: type[Model], through: str = "") -> list[str]:
    """What `instance` needs, in its order."""
    return [through + field.attname for field in model._meta.concrete_fields]


def instance(model: type[M], values: Sequence[Any]) -> M:
    return model.from_db(DEFAULT_DB_ALIAS, (), values)


@cache
def _fields(model: type[Model], names: tuple[str, ...]) -> tuple[list[Field[Any, Any]], list[str]]:
    fields = [next(field for field in model._meta.concrete_fields if field.attname == name) for name in names]
    return fields, [f'"{field.column}"' for field in fields]


def _stored(fields: Iterable[Field[Any, Any]], values: Iterable[Any]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(value, connection) for field, value in zip(fields, values, strict=True)]


def update(model: type[Model], changes: Mapping[str, Any], **where: Any) -> int:
    """As `filter(**where).update(**changes)`, for plain values."""
    fields, names = _fields(model, (*changes, *where))
    pairs = [f"{name} = %s" for name in names]
    sets, tests = ", ".join(pairs[: len(changes)]), " AND ".join(pairs[len(changes) :])
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        sql = f'UPDATE "{model._meta.db_table}" SET {sets} WHERE {tests}'
        cursor.execute(sql, _stored(fields, (*changes.values(), *where.values())))
        return int(cursor.rowcount)


def insert(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """As `bulk_create`, for rows that all give every column in the same order."""
    fields, names = _fields(model, tuple(rows[0]))
    places = ", ".join(["%s"] * len(names))
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        sql = f'INSERT INTO "{model._meta.db_table}" ({", ".join(names)}) VALUES ({places})'
        cursor.executemany(sql, [_stored(fields, row.values()) for row in rows])
