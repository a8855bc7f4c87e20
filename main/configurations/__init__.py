"""Changing Variables, Configurations and UserInputs without breaking an engine or a stored State."""
