# Sets node_python to an interpreter that has tutee and its dependencies, which rosdep lacks.
set(TUTEE_PYTHON "" CACHE FILEPATH "The Python that runs the nodes; tutee must be installed in it")
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(own_venv "${CMAKE_INSTALL_PREFIX}/lib/${PROJECT_NAME}_venv")
set(candidates "${CMAKE_CURRENT_SOURCE_DIR}/.venv/bin/python" "${Python3_EXECUTABLE}")
if(TUTEE_PYTHON)
  set(candidates "${TUTEE_PYTHON}")
endif()

# It must be of the same version as ROS's, or it cannot load rclpy.
set(version "${Python3_VERSION_MAJOR}, ${Python3_VERSION_MINOR}")
foreach(candidate IN LISTS candidates)
  execute_process(COMMAND "${candidate}" -c "import sys, tutee; assert sys.version_info[:2] == (${version})"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    set(node_python "${candidate}")
    return()
  endif()
endforeach()
if(TUTEE_PYTHON)
  message(FATAL_ERROR "${TUTEE_PYTHON} must be Python ${Python3_VERSION} with tutee installed.")
endif()

set(node_python "${own_venv}/bin/python")
add_custom_command(OUTPUT "${own_venv}/installed"
  COMMAND "${Python3_EXECUTABLE}" -m venv "${own_venv}"
  COMMAND "${CMAKE_COMMAND}" -E env --unset=PYTHONPATH
    "${node_python}" -m pip install --quiet --editable "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMAND "${CMAKE_COMMAND}" -E touch "${own_venv}/installed"
  DEPENDS pyproject.toml
  COMMENT "Installing tutee's Python dependencies into ${own_venv}"
  VERBATIM)
add_custom_target(python_dependencies ALL DEPENDS "${own_venv}/installed")
