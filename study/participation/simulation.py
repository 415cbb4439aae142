"""Jobs that format 1 queued name the simulation by this path."""

from study.rehearsal.simulation import fill_rehearsal as fill_rehearsal
