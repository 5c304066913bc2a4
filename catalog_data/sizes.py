"""How large a catalog file may be. Each limit is above what a real export needs."""

MB = 1_000_000
MAX_FILE_BYTES = 1000 * MB
MAX_UPLOAD_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 500 * MB
MAX_WORKBOOK_CELLS = 20_000_000
MAX_EMPTY_CELLS = 2_000_000  # In a sheet, beyond what its size accounts for.
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1000
MAX_CELL_CHARACTERS = 32_767  # The most that a cell holds in Excel.
