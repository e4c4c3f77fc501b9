"""By how much: the equations of a model, fitted to data, and a change sent through the skeleton."""
