"""What the models share in which an examinee works in order, and may then switch."""
