"""Asks agents questions. Each kind is one file in `kinds`, loaded only when it is named."""
