"""How far a result depends on the way of asking."""
