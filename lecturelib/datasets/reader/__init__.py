"""The reader of users' files. Start at `table.read_table`, which calls the rest in this order.

``files`` gives the bytes. ``libsvm`` reads its own format; ``workbook`` and ``arff`` turn theirs
into CSV text. ``delimited`` cuts text into cells, ``layout`` and ``header`` find the table among
them, and ``assemble`` makes features and labels of its columns.
"""
