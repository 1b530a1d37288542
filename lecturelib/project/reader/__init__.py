"""The reader of users' files. Start at `table.read_table`, which calls the rest in this order.

``source`` gives the bytes. ``libsvm`` reads its own format; ``workbook`` and ``arff`` turn theirs
into CSV text. ``delimited`` cuts text into cells, ``grid`` and ``header`` find the table among
them, and ``assemble`` makes features and labels of its columns.
"""

from lecturelib.project.reader.schema import Schema, Table
from lecturelib.project.reader.table import read_table

__all__ = ["Schema", "Table", "read_table"]
