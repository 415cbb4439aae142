HEADER_ROWS = 100  # how far down the header may stand
ENCODING_BYTES = 8 * 10**6  # how much of a file decides its encoding
COLUMNS = 16_384  # Excel's own limit
ROW_CHARACTERS = 5_000_000  # and so a cell's limit too
TEXT_BYTES = 64 * 10**9
WORKBOOK_BYTES = 10**9  # unpacked; a workbook's texts are held in memory
WORKBOOK_ROWS = 1_048_576  # Excel's own limit
# Real tables shrink 3 to 20 times. Small files are let off, as they cannot take long.
PACKING_RATIO = 200
PACKING_FREE_BYTES = 50 * 10**6
