"""One file for each rule set."""
