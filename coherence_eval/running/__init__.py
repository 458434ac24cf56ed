"""Opening a corpus, annotating it, and running a spec's tasks."""
