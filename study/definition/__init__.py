"""A study's whole definition as one file, so that another lab can replicate it."""
