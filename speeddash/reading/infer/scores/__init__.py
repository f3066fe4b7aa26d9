"""What each code means, which key applies, and what each answer earns."""
