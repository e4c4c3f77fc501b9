"""Tables, the temporal skeleton, terminal sets and simulation."""
