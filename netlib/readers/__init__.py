"""Read tables and networks from files as people have them."""
