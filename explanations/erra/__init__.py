"""ERRA (Cheng et al., 2023): a rating and a sentence for a user and an item. See docs/erra.md."""
