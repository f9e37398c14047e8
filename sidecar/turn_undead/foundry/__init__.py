"""The conversation with the module: from the world's record, an event and a snapshot, the next step.

Start at `play.next_step`.
"""
