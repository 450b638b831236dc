"""One true sentence on how a miss differs. `rules` holds the order of precedence."""
