"""Which file is for what, and the responses as one table with a header and no other rows."""
