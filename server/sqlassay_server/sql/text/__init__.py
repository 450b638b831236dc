"""What SQL text says, read from its tokens in linear time: the gate, layout and fingerprints."""
