"""A weighted core of sets, chosen with an item response model fitted to a panel of runs."""
