import json
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations

from swarm_site.postgresql.text import keeping_nul


class DatabaseOperations(operations.DatabaseOperations):
    compiler_module = "swarm_site.postgresql.compiler"

    def adapt_json_value(self, value: Any, encoder: Any) -> str:
        return json.dumps(value, cls=encoder)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    # jsonb sorts keys and respells numbers, which would change prompts, and so repeat calls after a resume.
    # A length is for forms to check. SQLite checks none, and what it holds must be able to move here.
    data_types = {**base.DatabaseWrapper.data_types, "JSONField": "text", "CharField": "varchar"}

    def get_connection_params(self) -> dict[str, Any]:
        parameters = super().get_connection_params()
        return parameters | {"context": keeping_nul(parameters["context"])}

    def get_new_connection(self, conn_params: Any) -> Any:
        """After a restart every pooled connection is dead. The pool's own check waits longer after each one."""
        connection = super().get_new_connection(conn_params)
        if pool := self.pool:
            try:
                pool.check_connection(connection)
            except psycopg.OperationalError:
                pool.putconn(connection)
                pool.check()
                return super().get_new_connection(conn_params)
        return connection
