"""Run MathJax in V8. This file is a script, with which `typeset` talks in lines of JSON.

It has a process of its own because V8 aborts its process when it cannot get memory.
"""

import json
import sys
from pathlib import Path

from py_mini_racer import JSEvalException, MiniRacer

_SECONDS = 30


def main(scripts: list[str]) -> None:
    """Load the scripts, say so, and then answer each call of one of their functions."""
    with MiniRacer() as engine:
        engine.eval("var MathJax = {loader: {require() {}}};")  # every part is loaded below
        for script in scripts:
            engine.eval(Path(script).read_text(encoding="utf-8"))
        print("ready", flush=True)
        for line in sys.stdin:
            try:
                answer = engine.call(*json.loads(line), timeout_sec=_SECONDS)
            except JSEvalException:  # the time limit
                answer = None
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
