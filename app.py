"""Starts the page. This is the file that a Hugging Face Space runs."""

from truetrack.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
