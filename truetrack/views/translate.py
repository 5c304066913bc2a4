"""The page's own words, in both languages."""

from pathlib import Path

from catalog_data.wording import Wording

WORDS = Wording(Path(__file__).with_name("words"))
translate = WORDS.say
