class EvaluationError(Exception):
    """An evaluation could not run or be read. The message says why, and what to do."""
