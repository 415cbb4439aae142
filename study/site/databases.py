"""The two connections: `default` writes, and `reader` holds a snapshot without blocking it."""

from typing import Any

SQLITE_WAIT_SECONDS = 20


def connections_for(database: dict[str, Any]) -> dict[str, dict[str, Any]]:
    options = database.get("OPTIONS", {})
    if database["ENGINE"].endswith("sqlite3"):
        # Without WAL, IMMEDIATE and a timeout together, concurrent writes fail as locked.
        options = {
            "timeout": SQLITE_WAIT_SECONDS,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            **options,
        }
        writing: dict[str, Any] = {"transaction_mode": "IMMEDIATE"}
        reading: dict[str, Any] = {"transaction_mode": "DEFERRED"}
    else:
        writing, reading = {}, {"isolation_level": 3}  # psycopg's REPEATABLE READ
    database = {**database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    return {
        "default": {**database, "OPTIONS": options | writing},
        "reader": {**database, "OPTIONS": options | reading, "TEST": {"MIRROR": "default"}},
    }
