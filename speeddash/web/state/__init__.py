"""What the page shows: its address, and the study and the fit that this names."""
