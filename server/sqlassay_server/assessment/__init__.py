"""What to make of an answer: its grade, then doubts of a match or a hint for a miss."""
