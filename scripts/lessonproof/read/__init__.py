"""Text in, `Lesson` out. Everything here is a pure function."""
