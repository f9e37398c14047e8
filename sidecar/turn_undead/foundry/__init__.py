"""The conversation with the module: from the record, an event and a snapshot, the next step.

Start at `play.next_step`.
"""
