"""Variables, Configurations and UserInputs: installing them, changing them safely, and their schemas and rules."""
