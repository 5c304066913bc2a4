"""From a file as it was really saved to the tables that `catalog_data.database` describes.

    delimited, workbook, records   a file's cells, as a `Table`
    header                         which row is the header
    columns                        which column is which field
    numbers, values                what a cell's text means
    rows                           which rows are tracks
    layout                         the tables on disk
    build                          these steps in order

DuckDB handles the rows. Python sees only the distinct values that SQL cannot read by itself.
"""
