"""What tests/run.py knows about each kind of test."""
