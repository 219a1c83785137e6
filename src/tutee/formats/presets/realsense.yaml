# realsense2_camera, started with align_depth.enable:=true.
camera.depth: /camera/camera/aligned_depth_to_color/image_raw
camera.info: /camera/camera/aligned_depth_to_color/camera_info
camera.color: /camera/camera/color/image_raw
