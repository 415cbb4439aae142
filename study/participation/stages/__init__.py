"""One module for each kind of page, with `show` and `answer`."""
