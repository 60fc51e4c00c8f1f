"""Every published claim, measured again over many seeds."""
