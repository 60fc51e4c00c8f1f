"""The benchmark: `python check.py --bench`. docs/performance.md describes the method."""
