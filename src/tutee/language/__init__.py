"""The one reader of users' words: from a sentence or a phrase to objects and goals.

Unless a comment says otherwise, lengths are in metres, and thresholds were set by judgement or by
trial on simulated tables. None was fitted to people's answers.
"""
