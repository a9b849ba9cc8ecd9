"""What notebooks and DVC stages share: where files go, and how a run is recorded."""
