"""Ordering the tracks inside the limits by a description, or by likeness to a track.

words      text as words
scenes     what phrases call for: "heist" wants Suspenseful
encoder    getting the sentence encoder; `bert` runs it, `meaning` finds the phrases near a text
wishes     from a description or a track to the tags and words that are wanted
feelings   which moods clash with those that are wanted
postings   which tracks have a tag or a word
ranker     from a wish to each track's score
fit        from the scores to the tracks that suit, and the reasons
"""

from catalog_data.ranking.encoder import ENCODER

__all__ = ["ENCODER"]
