"""Logging for every process. A participant's token is their credential, so no line may hold one."""

import logging
import re

_PRIVATE = re.compile(
    r"""
      (?<=/p/) [\w-]+                                   # in a page's address, even cut short
    | (?<![\w-]) (?=[\w-]*[A-Z]) [\w-]{32} (?![\w-])    # whole, as in a database error
    | (?<=/\?) \S+                                      # a query, which may hold platform ids
    """,
    re.VERBOSE | re.ASCII,
)
_API_PATH = re.compile(r"(?<!\w)/api/\S+")


class TokenlessFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        text = _API_PATH.sub(lambda path: re.sub(r"[\w-]{24,}", "[hidden]", path[0]), text)
        return _PRIVATE.sub("[hidden]", text)


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "tokenless": {"()": TokenlessFormatter, "fmt": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "tokenless"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
