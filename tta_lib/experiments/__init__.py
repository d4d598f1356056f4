"""Real data, views and small models for the lessons."""
