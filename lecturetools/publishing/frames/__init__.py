"""Live figures that move with no kernel: recorded frames behind sliders."""
