"""The object library and the view renderer.

Lengths are in metres. The objects' sizes and the sensors' faults were set by judgement, to resemble
real ones.
"""
