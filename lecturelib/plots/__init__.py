"""The course's still figures. Each draws what it is given, fits nothing and returns nothing.

In the plane: `points`, `decision_boundary`, `regions`, `hulls`, and `compare` for several.
Other pictures: `curves`, `images`, `heatmap`. Numbers: `print_values`, `print_table`.
A figure opens by itself unless it is given ``ax=``; `panels` makes a row of axes to give.

A figure special to one chapter goes in a file named for its topic, and is imported here.
It is built from two modules, as those in ``margin.py`` are:

- `style` makes axes (``axes``, ``panels``), sets their limits (``frame``), names them
  (``label``, ``legend``) and holds the colours. Start from its axes, never from pyplot's:
  they make the figure sharp and small in a notebook.
- `layers` draws points, boundaries and regions on axes whose limits are set. It touches
  nothing else and returns its artists, so a live figure can remove them and draw again.

Examples
--------
>>> from lecturelib import datasets
>>> X, y = datasets.blobs()
>>> ax = style.axes()
>>> style.frame(ax, X)
>>> artists = layers.decision_boundary(ax, Line([1, 0.5])) + layers.points(ax, X, y)
>>> style.label(ax, "One message, said in the title")
>>> style.legend(ax)
"""

from lecturelib.plots import layers, style
from lecturelib.plots.convex_hulls import hulls
from lecturelib.plots.costs import bars, centres
from lecturelib.plots.decisions import confusion, score_strips, tradeoffs
from lecturelib.plots.duality import highlighted_rows, kkt_conditions, lagrangian_bounds
from lecturelib.plots.grids import heatmap, images
from lecturelib.plots.labelled_graphs import draw_graph, refinement
from lecturelib.plots.lagrange import multipliers, multipliers_on_hinge, weighted_sum
from lecturelib.plots.layers import Line
from lecturelib.plots.lifting import lift, surfaces
from lecturelib.plots.line_charts import curves
from lecturelib.plots.margin import boundaries, candidate_lines, distance_to_line, weight_plane
from lecturelib.plots.multiclass import (
    ambiguous_regions,
    binary_classifiers,
    class_vectors,
    score_bars,
)
from lecturelib.plots.outputs import accepted_region, seven_segment_displays, trellis, tube
from lecturelib.plots.penalties import (
    feasible_slack,
    gradient_weights,
    named_slacks,
    objective_contours,
)
from lecturelib.plots.plane import compare, decision_boundary, points, regions
from lecturelib.plots.span import function_values, kernel_terms, span_split
from lecturelib.plots.strings import shaded_text, shared_substrings
from lecturelib.plots.style import panels
from lecturelib.plots.survey import class_counts, distance_shares, feature_strips, intervals
from lecturelib.plots.text import print_table, print_values
from lecturelib.plots.trajectories import alignment, tracks
from lecturelib.plots.votes import pairwise_votes

__all__ = [
    "Line",
    "accepted_region",
    "alignment",
    "ambiguous_regions",
    "bars",
    "binary_classifiers",
    "boundaries",
    "candidate_lines",
    "centres",
    "class_counts",
    "class_vectors",
    "compare",
    "confusion",
    "curves",
    "decision_boundary",
    "distance_shares",
    "distance_to_line",
    "draw_graph",
    "feasible_slack",
    "feature_strips",
    "function_values",
    "gradient_weights",
    "heatmap",
    "highlighted_rows",
    "hulls",
    "images",
    "intervals",
    "kernel_terms",
    "kkt_conditions",
    "lagrangian_bounds",
    "layers",
    "lift",
    "multipliers",
    "multipliers_on_hinge",
    "named_slacks",
    "objective_contours",
    "pairwise_votes",
    "panels",
    "points",
    "print_table",
    "print_values",
    "refinement",
    "regions",
    "score_bars",
    "score_strips",
    "seven_segment_displays",
    "shaded_text",
    "shared_substrings",
    "span_split",
    "style",
    "surfaces",
    "tracks",
    "tradeoffs",
    "trellis",
    "tube",
    "weight_plane",
    "weighted_sum",
]
