"""``python -m lecturelib``, for when the ``lecturelib`` command is not on the PATH."""

import sys

from lecturetools.cli import main

if __name__ == "__main__":
    sys.exit(main())
