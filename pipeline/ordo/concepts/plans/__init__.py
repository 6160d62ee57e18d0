"""The step `plans`: an order for each concept set."""
