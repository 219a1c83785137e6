# Every node starts from these, which are safe on hardware. To change some, write a file of the same
# form and give it as `tutee up --params FILE` or `params_file:=FILE`.
# `ros2 param describe NODE NAME` says what each means.
/**:
  ros__parameters:
    memory: ""
    base_frame: panda_link0
    table_height: 0.0
    calibration: tf
    confirm: true
    plan_lifetime: 60.0
    speed: 0.2
    attempts: 3
    grip_force: 60.0
    longest_drop: 0.0
    finger_extension: 0.0
    look_joints: [0.0, -0.785, 0.0, -2.356, 0.0, 1.571, 0.785]
    workspace: [-0.55, -0.85, 0.0, 1.0, 0.85, 1.3]
    obstacles: []
    viewer: [1.2, 0.0]
    planner: built_in
    moveit:
      group: panda_arm
    arm:
      driver: generic
      imitated: false
      model: panda
      joints: [panda_joint1, panda_joint2, panda_joint3, panda_joint4, panda_joint5, panda_joint6, panda_joint7]
      joint_states: [joint_states]
      action: panda_arm_controller/follow_joint_trajectory
      recovery: error_recovery
      state: franka_robot_state_broadcaster/robot_state
      wrench: ""
      hardware: FrankaHardwareInterface
      controllers: [joint_state_broadcaster, franka_robot_state_broadcaster, panda_arm_controller]
      max_age: 0.5
    gripper:
      joint: panda_finger_joint1
      action: panda_gripper/gripper_action
      node: panda_gripper
    camera:
      depth: camera/camera/aligned_depth_to_color/image_raw
      color: camera/camera/color/image_raw
      info: camera/camera/aligned_depth_to_color/camera_info
      glimpse: ""
      timeout: 5.0
      body: [-0.08, -0.015, -0.03, 0.08, 0.015, 0.003]
    other_cameras:
      depth: []
      color: []
      info: []
      calibration: []
    simulator:
      scene: ""
      seed: 0
      pace: 1.0
      frame_rate: 5.0
      camera_frame: camera_color_optical_frame
