"""Recipes, the resumable run, and the file that holds one."""
