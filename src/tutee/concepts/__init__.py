"""Spatial concepts: queries, the low-dimensional learner and the cloud model.

A rule puts up to four thresholds on about 220 `quantities`, such as distances, angles and
containment. The chance of a yes rises smoothly across each threshold, since people waver there.
Sequential Monte Carlo draws the rules that are likely, given the answers and what people usually
mean, and a Gaussian process takes over where none fits. Of the rules that fit the user's own
examples, the tightest wins. A lesson has learned enough when it expects under 3.5% of errors.

Most queries show the scene on which the likely rules disagree most. A few check a surprising
answer, or that the answers are not random. Objects float only once height or tilt seems to matter.

From a partial view, the shape encoder makes 128 guesses at an object's whole box, front and top,
and the rules vote on each. For a word about height or turns, a logistic regression learns from
1,600 simulated views how far to trust that vote. For a goal, the cross-entropy method searches for
a pose where the teacher would surely say yes, about 5 cm from the anchor.

Unless a comment says otherwise, constants are in metres and radians, and were set by judgement or
by trial with simulated teachers. None was tuned in lessons with people.
"""
