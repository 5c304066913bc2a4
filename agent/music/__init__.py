"""The agent for music: its tools, the request reader and the words of a sealed answer."""
