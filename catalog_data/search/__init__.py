"""From limits to a list.

matching      which tracks meet the limits, in SQL; a few candidates come back
lists, sets   which candidates make the list: by count, or by total length
suggestions   the smallest change that would give more
engine        one search: the candidates, then the choice
"""
