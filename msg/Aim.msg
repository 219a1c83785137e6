# An object's number, and either a relation or a spot.
uint32 moving
string relation
uint32 anchor               # 0 for none
Body[<=1] region            # in place of an anchor
float64[<=2] spot
bool hold
string[] caveats
