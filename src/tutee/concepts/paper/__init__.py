"""Perceptual Concept Bootstrapping as published (Bobu et al.): `--method paper`, and the baseline."""
