# An FR3 under franka_ros2 3.3 or later (2.4 on Humble), as its moveit.launch.py starts it.
base_frame: fr3_link0
arm.model: fr3
arm.driver: franka_ros2
arm.joints: [fr3_joint1, fr3_joint2, fr3_joint3, fr3_joint4, fr3_joint5, fr3_joint6, fr3_joint7]
# Not joint_states: joint_state_publisher stamps old positions anew, which hides a dead driver.
arm.joint_states: [franka/joint_states, franka_gripper/joint_states]
arm.action: fr3_arm_controller/follow_joint_trajectory
arm.state: franka_robot_state_broadcaster/robot_state
arm.recovery: action_server/error_recovery
arm.hardware: FrankaHardwareInterface
arm.controllers: [joint_state_broadcaster, franka_robot_state_broadcaster, fr3_arm_controller]
gripper.joint: fr3_finger_joint1
gripper.node: franka_gripper
moveit.group: fr3_arm
