"""`Lesson` in, `Run` out: what the code did, with no verdict on it."""
