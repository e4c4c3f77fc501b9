"""Tables, the temporal skeleton and terminal sets."""
