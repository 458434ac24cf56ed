"""What every part uses: errors, arrays, records, the log, whole-file output and progress."""
