"""The step `generators`: pretrained models, tuned to write a sentence from concepts."""
