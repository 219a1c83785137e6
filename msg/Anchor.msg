# What a fact relates its subject to.
uint8 OBJECT=0
uint8 SPOT=1
uint8 REGION=2
uint8 TABLE=3
uint8 kind
uint32 object    # its number from look
float64 x        # of a spot, or of a region's centre
float64 y
string name      # the rest describe a region
float64 width
float64 height
float64 yaw_deg
