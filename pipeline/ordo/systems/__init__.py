"""What both tracks share of the step `systems`: loading a class, and asking it for answers."""
