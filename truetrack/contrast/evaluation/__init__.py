"""Run a set of requests through the arms, and work out figures from the transcripts."""

from truetrack.contrast.evaluation.errors import EvaluationError
from truetrack.contrast.evaluation.figures import load_report, shipped_reports
from truetrack.contrast.evaluation.report import ROWS, ArmFigures, Rate, Report
from truetrack.contrast.evaluation.requests import Request, bundled_requests, read_requests
from truetrack.contrast.evaluation.run import evaluate
from truetrack.contrast.evaluation.scoring import MEASURES, Measure

__all__ = [
    "MEASURES",
    "ROWS",
    "ArmFigures",
    "EvaluationError",
    "Measure",
    "Rate",
    "Report",
    "Request",
    "bundled_requests",
    "evaluate",
    "load_report",
    "read_requests",
    "shipped_reports",
]
