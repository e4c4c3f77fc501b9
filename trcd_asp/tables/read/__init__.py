"""From users' tables to arrays: sheets of raw cells, their values, keys and times, and the links."""
