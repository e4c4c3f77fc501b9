"""The forms in which users write schemas, models and knowledge."""
