"""Procedural household objects at real sizes: z up, the front at +x, a handle at -x."""
