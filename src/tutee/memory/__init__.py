"""The SQLite store of everything that was taught.

This is format 1. The number is SQLite's `user_version`, and rises when an older tutee would misread
a record. The tables:

- record: what teachers gave, as a kind, a name, a part, JSON and arrays. A forgotten one stays,
  marked, while that can be undone.
- change: the steps of undo. undone_*: what redo brings back, from an undo until the next change.
- model: what was built from records, with a fingerprint of them; rebuilt when that differs. Also
  each name's `spelling`, as it was typed on the page.
- revision: a counter for each kind, by which other processes notice a change.

The kinds, with their parts:

- category: a `view` for each lesson; `traits`. affordance: `view`. grasp: `template`. region:
  `patch`.
- concept: `lesson`, then each `object` of the user's that it shows, `answer` and `example`, then
  `finished`.
- task: `demonstration` on the robot, `experience` from PDDL, or what `tasks.watching` keeps.
- draft: `steps` of the task that the page is recording; never exported.

The JSON's keys and the arrays' names are part of the format. Three keys mean the same in all kinds:
`needs` lists the kinds and names that an export must bring along, `also` lists second names, and
`local` is never exported. A view with a `mark` is ignored while another lists that in `overrules`.
The arrays are safetensors. They may be led by `CRC:` and the little-endian CRC-32 of the JSON and
themselves, which tutee always writes.

An export is one safetensors file. Its header has `tutee` (the format), `records` (JSON rows of
kind, name, part and data), `sha256` and perhaps `spellings`. An array is named `ROW/NAME`.
"""
