cmake_minimum_required(VERSION 3.16)
project(tutee_ros)

include(cmake/interfaces.cmake)
generate_interfaces(
  action_msgs geometry_msgs sensor_msgs std_msgs trajectory_msgs visualization_msgs)

include(cmake/python.cmake)
function(install_program name destination arguments)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}")
  file(WRITE "${script}" "#!/bin/sh\nexec \"${node_python}\" ${arguments} \"$@\"\n")
  install(PROGRAMS "${script}" DESTINATION "${destination}")
endfunction()

# Each module of tutee.ros.nodes is a node.
file(GLOB nodes CONFIGURE_DEPENDS src/tutee/ros/nodes/[a-z]*.py)
foreach(node IN LISTS nodes)
  get_filename_component(node "${node}" NAME_WE)
  install_program(${node} lib/${PROJECT_NAME} "-m tutee.ros ${node}")
endforeach()
install_program(describe lib/${PROJECT_NAME} "-m tutee.ros.graph")
install_program(tutee bin "-c 'import sys, tutee.cli.main as cli; sys.exit(cli.program())'")

install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
ament_package()
