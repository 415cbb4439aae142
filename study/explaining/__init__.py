"""Getting a design's explainers ready: writing prompts' texts, and trying what is personal."""
