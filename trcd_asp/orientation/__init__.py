"""Unshielded triples, the orientation rules, equivalence classes and their verification."""
