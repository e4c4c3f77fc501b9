"""Least squares on relational variables: columns, designs, variances and stepwise search."""
