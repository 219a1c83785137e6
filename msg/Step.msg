# One pick-and-place: move this object so that the goal holds.
uint32 moving
Goal goal
string[] caveats
string rest  # as in Scene
