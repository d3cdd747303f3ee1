"""From a sample PDF to a schema and a design that print its twin.

`text` and `ink` read a page, `table` and `headings` find its table, and `sample` chooses the page. `kinds` reduces
each column's cells to a description, so that `schema` and `design` never write one. `twin` writes the files.
"""
