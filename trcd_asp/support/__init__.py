"""Plumbing that every layer shares: files, extras, progress and workers."""
