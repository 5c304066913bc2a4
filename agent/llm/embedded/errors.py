class EmbeddedError(Exception):
    """The model could not be fetched or started. The message is one sentence with the way out."""
