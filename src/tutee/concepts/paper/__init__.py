"""Perceptual Concept Bootstrapping as Bobu et al. published it, for `--method paper`.

It has their feature questions, and their confrand and augment queries. To fit a CPU, its cloud
network is a plain PointNet on 128 points in place of PointNet++ on 1,024. It trains for 1,250 steps
on 8,000 states, in place of 62,500 steps on 80,000.
"""
