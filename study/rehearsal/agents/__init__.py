"""Language models as participants in a rehearsal, to try out its wording."""
