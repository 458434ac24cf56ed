"""Parsing the file formats behind the readers and annotators."""
