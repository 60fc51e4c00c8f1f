"""Our own articles, one folder each. They are loaded just as anyone else's are."""
