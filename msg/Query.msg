# An imagined scene to judge. The long fields come first, so that a shell shows the words last.
sensor_msgs/CompressedImage picture
visualization_msgs/MarkerArray markers
Body moving
Body anchor
Body[<=1] second  # for a concept with two anchors
uint8 anchors     # how many of those two are shown
uint32 id
string words
