"""Which items each examinee was given, in what order, and under which clock."""
