"""An export in pandas. No Django, database or server is needed."""

from study.notebook.results import Results, load

__all__ = ["Results", "load"]
