# A Panda under multipanda_ros2, as its moveit.launch.py starts it.
base_frame: panda_link0
arm.model: panda
arm.driver: multipanda_ros2
arm.joints: [panda_joint1, panda_joint2, panda_joint3, panda_joint4, panda_joint5, panda_joint6, panda_joint7]
# Not joint_states: joint_state_publisher stamps old positions anew, which hides a dead driver.
arm.joint_states: [franka/joint_states, panda_gripper/joint_states]
arm.action: panda_arm_controller/follow_joint_trajectory
arm.state: franka_robot_state_broadcaster/robot_state
arm.recovery: panda_error_recovery_service_server/error_recovery
gripper.joint: panda_finger_joint1
gripper.node: panda_gripper
moveit.group: panda_arm
