"""What the two results and the question prove of a miss, without a model."""
