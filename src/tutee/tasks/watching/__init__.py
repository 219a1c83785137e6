"""Tasks that a person shows by doing them.

`changes` finds what moved between looks, and `showing` keeps that with the words that then held.
A goal is a few `clauses` about kinds of objects (`terms`). `candidates` lists every clause that
fits all showings, `inference` picks those that explain the moves best, and `task` adds the user's
corrections. `binding` finds the objects that they mean on another table.
"""
