"""Find the songs that a text puts forward, and judge each against the catalog, with no model."""

from truetrack.contrast.auditor.verdicts import VERDICTS, Audit, Claim, Verdict

__all__ = ["VERDICTS", "Audit", "Claim", "Verdict"]
