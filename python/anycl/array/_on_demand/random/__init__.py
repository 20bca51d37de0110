"""Random distributions."""
