"""The same request answered in several ways, and how each answer is judged."""
