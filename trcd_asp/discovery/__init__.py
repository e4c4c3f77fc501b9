"""Phase I, phase II, the result and its evaluation."""
