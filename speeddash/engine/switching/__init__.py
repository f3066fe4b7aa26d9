"""The distributions of ability and switch point."""
