"""Ways to make a model decide more evenly: a file for each, and a line in `registry`."""
