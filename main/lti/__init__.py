"""LTI 1.3: arriving from a learning management system, and keeping in step with it."""
