"""What the tasks share. Each module beside this folder is a task."""
