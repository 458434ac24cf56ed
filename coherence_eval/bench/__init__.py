"""Any models over a suite of test sets, in one table."""
