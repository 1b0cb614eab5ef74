"""Run a student's answer in one confined process, and its check in another."""
