"""The probes as they apply to a calling game: who is calling, and is the caller avoided?"""
