"""The SQLite store of everything that was taught."""
