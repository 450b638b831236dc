"""Finds what makes a case poor ground truth."""
