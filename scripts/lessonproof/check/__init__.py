"""`Lesson` and `Run` in, problems out. Everything here is a pure function."""
