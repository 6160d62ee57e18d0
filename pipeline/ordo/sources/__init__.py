"""Downloads, archives and pretrained models."""
