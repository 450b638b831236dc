"""Logs, query histories and saved SQL, read a piece at a time since they may be huge."""
