"""The two checks that are not turnings."""
