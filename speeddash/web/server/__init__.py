"""The server around the page: who may reach it, and files in and out."""
