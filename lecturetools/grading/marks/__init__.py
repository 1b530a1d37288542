"""From verdicts, the markers' sheets and the overrides to scores, flags and changes."""
