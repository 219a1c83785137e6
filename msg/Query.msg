# An imagined scene to judge. The long fields come first, so that a shell shows the words last.
sensor_msgs/CompressedImage picture
visualization_msgs/MarkerArray markers
Body moving
Body anchor
uint32 id
string words
