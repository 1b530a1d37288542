"""Keep a submission from installing packages, which would change the scores of those after it."""

import re

# For an install that is not a line of its own, such as one through subprocess.
ENVIRONMENT = {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1", "CONDA_DRY_RUN": "1"}

_COMMAND = (
    r"(?:pip[\d.]*|conda|mamba|micromamba|uv)(?:\.exe)?[\"']?[ \t]+(?:-\S+[ \t]+|pip[ \t]+)*"
    r"(?:install|uninstall|update|upgrade|remove|add|env)\b"
)
_LINE = re.compile(
    rf"^([ \t]*)(?:(?:\w+ *= *)?[%!](?:.*\W)??|\S*python\S* -m |){_COMMAND}(?:.*\\\n)*.*",
    re.MULTILINE,
)


def without_installs(source: str) -> str:
    r"""Return a cell's code with its install commands left out. The rest of the cell still runs.

    >>> without_installs("%pip install -q seaborn\nimport numpy")
    'pass\nimport numpy'
    """
    if re.match(r"\s*%%(bash|sh|script|cmd|system|sx)\b", source) and re.search(_COMMAND, source):
        return "pass"
    return _LINE.sub(r"\1pass", source)
