"""The frame that every view is drawn in."""
