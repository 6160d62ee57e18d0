"""One module for each form that a file of documents can take."""
