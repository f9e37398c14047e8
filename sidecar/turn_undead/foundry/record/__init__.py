"""What a world keeps: the record, its encounters, writing, undo and upgrades."""
