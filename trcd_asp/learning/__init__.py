"""From candidates to a result: the search, the tests of its edges, and their directions."""
