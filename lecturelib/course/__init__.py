"""What an exercise sheet imports: see `checks`."""
