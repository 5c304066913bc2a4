"""The same request answered in seven ways, and how each answer is judged."""
