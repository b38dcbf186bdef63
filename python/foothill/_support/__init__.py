"""What the command shares with the runner of cases and the profiler, which it calls."""
