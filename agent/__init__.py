"""Hand-written tool calling for any subject. Start reading at `agent.loop`."""
