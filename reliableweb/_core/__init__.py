"""What every layer needs: the deadline, threads, worker processes, locks, dates and redaction."""
