"""Reconstruct the state of every node from a few sentinel nodes."""
