"""Makes the backward pass of a graph, which is another graph."""
