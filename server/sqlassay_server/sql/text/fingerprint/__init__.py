"""The hash by which a label finds its SQL. Its values are stored, so its reader never changes."""
