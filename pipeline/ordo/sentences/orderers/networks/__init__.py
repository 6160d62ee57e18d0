"""A module or a folder for each method, from `Example`s to `Logits`, and what they share."""
