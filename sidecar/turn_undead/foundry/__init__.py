"""The conversation with the module: from a snapshot of the table and the answers so far, the next step."""
