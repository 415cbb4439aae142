"""A catalog's evaluation: computing it, storing it with its model, and wording it."""
