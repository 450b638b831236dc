"""One file per kind of agent: its settings, which the registry names, and the agent they open."""
