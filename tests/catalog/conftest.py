import itertools

import pytest

from catalog_data import open_catalog


@pytest.fixture(scope="session")
def bundled():
    catalog = open_catalog(private=True)
    yield catalog
    catalog.close()


@pytest.fixture
def read(tmp_path):
    """Open a catalog from the content of a file."""
    opened, numbers = [], itertools.count()

    def read(content, suffix=".csv", **options):
        path = tmp_path / f"tracks{next(numbers)}{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        opened.append(open_catalog(path, private=True, **options))
        return opened[-1]

    yield read
    for catalog in opened:
        catalog.close()
