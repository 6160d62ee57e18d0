"""STaCK: the document graph, the RGCN and the edge classifier."""
