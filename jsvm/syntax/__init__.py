"""From text to linked modules whose names are resolved. `parser` reads one file, and `graph` a whole program."""
