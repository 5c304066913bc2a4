"""The connection that a catalog's threads share."""

import duckdb
import pytest

from catalog_data.database import Database

JOIN = "SELECT count(*) FROM range(10) t(n) WHERE n IN (FROM range(1000))"
NOTES = "SELECT sum(total_insertions) FROM duckdb_eviction_queues()"


@pytest.fixture
def database(tmp_path):
    with duckdb.connect(tmp_path / "empty.duckdb") as connection:
        connection.execute("""CREATE TABLE facts AS SELECT '{"known": {}}'""")
    return Database(tmp_path / "empty.duckdb")


def test_what_duckdb_keeps_of_past_queries_does_not_pile_up(database, monkeypatch):
    monkeypatch.setattr("catalog_data.database.QUERIES_A_CONNECTION", 10)
    kept = []
    for _ in range(50):
        assert database.rows(JOIN) == [(10,)]
        kept += database.rows(NOTES)[0]

    assert 0 < max(kept) == max(kept[:10])
