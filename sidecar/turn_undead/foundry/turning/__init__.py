"""An attempt, from the click to the cards."""
