"""Orientation rules, and the learner itself, judged against the equivalence class."""
