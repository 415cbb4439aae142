"""Keeps tests that commit for real quick, on both databases."""

import pytest
from django.db import connection, connections, transaction
from django.test import TransactionTestCase

MADE_BY_MIGRATE = {"django_migrations", "django_content_type", "auth_permission"}


def empty_tables(*_):
    """Django's own flush truncates every table and rebuilds the permissions, many times slower."""
    with transaction.atomic(), connection.cursor() as cursor:
        for table in set(connection.introspection.table_names(cursor)) - MADE_BY_MIGRATE:
            cursor.execute(f'DELETE FROM "{table}"')


@pytest.fixture(scope="session", autouse=True)
def _quick_teardown():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", empty_tables)
        yield


@pytest.fixture(scope="session")
def _reader_pool(django_db_setup):
    yield
    if connection.vendor == "postgresql":  # or the test database could not be dropped
        connections["reader"].close_pool()


@pytest.fixture(autouse=True)
def _close_reader_pool_at_the_end(request):
    if request.node.get_closest_marker("django_db"):
        request.getfixturevalue("_reader_pool")
