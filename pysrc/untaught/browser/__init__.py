"""What the worker calls: commands in, plain data out."""
