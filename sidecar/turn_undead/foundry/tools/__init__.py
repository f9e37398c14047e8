"""What stands beside a turning: checks, Turning facts, the preview and set-up."""
