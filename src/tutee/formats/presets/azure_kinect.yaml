# azure_kinect_ros_driver, started with overwrite_robot_description:=false.
camera.depth: /depth_to_rgb/image_raw
camera.info: /depth_to_rgb/camera_info
camera.color: /rgb/image_raw
