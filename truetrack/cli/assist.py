import asyncio
from argparse import Namespace

from catalog_data.ranking import ENCODER
from truetrack.assistants import over_streams
from truetrack.cli import inputs


def run(options: Namespace) -> bool:
    catalog = inputs.load_catalog(options)
    ENCODER.load_in_background()
    asyncio.run(over_streams(catalog))
    return True
