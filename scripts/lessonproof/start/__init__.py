"""Starting a course: from nothing, or from notebooks."""
