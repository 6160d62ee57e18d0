"""Three kinds of pretrained generator behind one interface."""
