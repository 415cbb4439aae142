"""Reading English reviews. Only sentences and offence work without the `aspects` extra."""
