"""One folder for each model, behind one interface."""
