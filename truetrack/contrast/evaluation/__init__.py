"""Run a set of requests through the arms, and work out figures from the transcripts."""

from truetrack.contrast.evaluation.errors import EvaluationError
from truetrack.contrast.evaluation.figures import load_report, measures
from truetrack.contrast.evaluation.report import MEASURES, ArmFigures, Rate, Report, Transcript
from truetrack.contrast.evaluation.requests import Request, bundled_requests, read_requests
from truetrack.contrast.evaluation.run import evaluate

__all__ = [
    "MEASURES",
    "ArmFigures",
    "EvaluationError",
    "Rate",
    "Report",
    "Request",
    "Transcript",
    "bundled_requests",
    "evaluate",
    "load_report",
    "measures",
    "read_requests",
]
