"""Random schemas, models, skeletons and values, and the example data sets."""
