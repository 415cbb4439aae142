"""MovieLens in each of its layouts, from a folder, a zip or GroupLens' server."""
