"""A checked lesson in, Markdown and files out."""
