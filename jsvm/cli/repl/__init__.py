"""`jsvm repl`. The compiler sees whole programs, so each entry is compiled with those before it, which are replayed."""
