"""The benchmarks behind `tutee bench`.

Unless a comment names a source, the scenes' sizes and the limits of success are our own choice, in
metres and radians.
"""
