"""Find the moment in a video that answers a question."""
