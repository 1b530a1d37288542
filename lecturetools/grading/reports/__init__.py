"""What a run writes: tables, pages, feedback, and the upload for Canvas or Moodle."""
