"""The test protocol, the statistical tests and the oracle."""
