"""From a depth frame to numbered objects and their estimated shapes.

Up to eight `planes` are fitted, and a small network picks the `table`. A quadratic is then fitted
to it, since depth cameras bend planes by millimetres. Its scatter is the sensor's noise, which
scales every height threshold. Then, in `grouping`:

1. What rises above the table is sampled about every 3 mm, whatever the resolution.
2. Patches of about 2 cm grow over the samples, and stop at creases, depth jumps and colour edges.
3. A graph network judges which regions are one body, and whether each is movable, furniture or
   neither. It sees their shape, their colour if there is any, and where they lie in the room.
4. Regions merge in four rounds, surest first. Later rounds also compare regions that do not meet in
   the image, such as the two ends of a half-hidden box.
5. A thin piece with only air under it joins the body that it points at, as a pan's handle does.
   Flush blocks of plain colours are parted.

Both networks have seen only generated rooms, with bins, cabinets, robots and people, through
simulated Kinect and stereo cameras.

Unless a comment says otherwise, constants are in metres and radians, and were set by judgement or
by trial on simulated and recorded frames. None was tuned with a live camera.
"""
