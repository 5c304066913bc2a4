"""The page.

Its content is a function of the visitor's `Session`: a click runs an action, the action changes
the session, and `page.js` brings the document in line with the new HTML. `tabs/__init__.py` says
how to add to it.
"""

from truetrack.web.server import serve

__all__ = ["serve"]
