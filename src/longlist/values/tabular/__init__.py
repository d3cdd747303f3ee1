"""Reading text and tables as people really save them. Knows nothing of scoring or generating.

`text` decodes bytes, `grids` splits a file into cells, `tables` finds the headings and rows among them,
`conventions` undoes regional settings and `records` nests the rows. Errors leave the naming of the file to
the caller.
"""
