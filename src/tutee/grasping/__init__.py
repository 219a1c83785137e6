"""Grasp search and taught grasps.

1. The hidden side is guessed by symmetry, wherever the camera has not seen through it. This gives
   the centre of mass and a rough weight.
2. 108 hand directions are tried at 48 places, across the whole body or across a rim or handle.
3. A grasp costs more where squeezing would push the object out or turn it, where the pads barely
   touch, and where the weight acts off the line between the fingers.
4. The hand's last 10 cm must be clear. The fingers keep 4 mm from neighbours and 2 mm from the
   table, and the palm enters no hidden space. Only the grasp's own `opening` is checked.
5. The best are refined, and up to 64 are returned, so that placing can choose one that suits its
   goal.

Affordances use the object learner without colour, and with how the object rests. On a new object,
the taught patch of surface is laid over the points that resemble it, and around the best fits the
hand settles where it is clear and holds well. An object of no known affordance borrows only good
grasps from the nearest one. Kasaei et al. (2019) execute the best template as it was taught. We add
the fit, the settling and the fallback, and take spin images about the vertical, because normals on
a handle are mostly noise.

Unless a comment says otherwise, constants are in metres and radians, and were set by judgement or
by lifting objects in simulation. None was tuned on a real arm.
"""
