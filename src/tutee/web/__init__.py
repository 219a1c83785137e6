"""The teaching page. It shows what the agent reports, and calls its verbs.

`page_state` holds the page's state, and its actions run one at a time. Stop and confirmations never
wait. The browser polls that state, so a reload loses nothing. The page is plain JavaScript with no
build step. Its 3D view is drawn on the CPU, since Chrome offers no WebGL without a graphics driver,
and a real-time kernel often has none.

Its waits, sizes and tolerances were set by judgement.
"""
