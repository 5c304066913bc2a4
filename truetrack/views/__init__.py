"""How things look: templates, styles and words, shared by the page and the handouts.

Each part has at most one file of its name in each of `templates/`, `styles/` and `words/`.
"""
