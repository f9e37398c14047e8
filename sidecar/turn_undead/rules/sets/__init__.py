"""One file for each rule set that needs code. A plain chart is a file in `charts/books`."""
