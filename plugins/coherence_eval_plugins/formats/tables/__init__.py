"""The rows of tables, in any format."""
