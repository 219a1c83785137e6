uint8 robot_mode
