from contextlib import closing
from pathlib import Path

import pytest

from agent.music.visit import Visit
from catalog_data import open_catalog

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def catalog():
    """Its twelve jazz tracks run from 80 BPM at ¥100 to 135 BPM at ¥1,200, in even steps."""
    with closing(open_catalog(HERE / "catalog.csv", private=True)) as opened:
        yield opened


@pytest.fixture
def visit(catalog):
    return Visit(catalog)


@pytest.fixture
def visit_to(tmp_path):
    """Make a visit to a catalog of the given CSV lines."""
    opened = []

    def make(*lines, **options):
        path = tmp_path / f"{len(opened)}.csv"
        path.write_text("\n".join(lines), "utf-8")
        opened.append(open_catalog(path, private=True, **options))
        return Visit(opened[-1])

    yield make
    for catalog in opened:
        catalog.close()
