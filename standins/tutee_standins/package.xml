<?xml version="1.0"?>
<package format="3">
  <name>tutee_standins</name>
  <version>0.1.0</version>
  <description>What the simulator speaks when it imitates a Franka driver: the parts of franka_msgs and controller_manager_msgs that tutee uses. Its own name keeps it from hiding them.</description>
  <maintainer email="tutee@example.invalid">The tutee project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <depend>action_msgs</depend>
  <depend>geometry_msgs</depend>
  <depend>lifecycle_msgs</depend>
  <depend>std_msgs</depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
