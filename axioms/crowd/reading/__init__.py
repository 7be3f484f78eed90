"""Label files into tables of responses.

`sources` opens files and archives, a record of `containers` cuts each into parts, a record of
`formats` turns a part into rows of task, worker and answer, and `tally` makes one table of them.
`workers` and `matching` look after the ids of workers and of tasks that differ from file to file.
"""
