"""The metrics of a run's orders, or of anyone's."""
