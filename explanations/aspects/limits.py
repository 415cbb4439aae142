MAX_ASPECT_WORDS = 5
MAX_ASPECT_CHARACTERS = 100
# Twice what a card can show, so that a curator has some to spare.
CANDIDATES_PER_SIGN = 8
