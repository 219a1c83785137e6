"""Object mapping: which objects here stand for those that a task was taught with.

The `mapper` weighs about 1,800 hypotheses of what the teacher matches by: a set of features, shifts
of hue and size, and a measure of similarity. It favours few features, and those in which the two
tables match up to noise. It asks where the leading rule is likeliest to be refuted.

Unless a comment names a source, constants were set by judgement or by trial on simulated problems,
with other seeds than the benchmark's.
"""
