"""Small worlds whose rules are known, and the readers for worlds that people bring."""
