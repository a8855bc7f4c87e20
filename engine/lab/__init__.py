"""The lab plays any engine with bots."""
