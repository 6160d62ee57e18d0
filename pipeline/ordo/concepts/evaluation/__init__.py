"""The metrics of plans and sentences."""
