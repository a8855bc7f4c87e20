"""Simulations, tournaments and evolutions that faculty and students run from forms."""
