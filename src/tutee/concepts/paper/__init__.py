"""Perceptual Concept Bootstrapping as Bobu et al. published it, for `--method paper`."""
