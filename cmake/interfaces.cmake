# Builds every file in msg/, srv/ and action/. The arguments are the packages that they use.
macro(generate_interfaces)
  find_package(ament_cmake REQUIRED)
  find_package(rosidl_default_generators REQUIRED)
  foreach(package ${ARGN})
    find_package(${package} REQUIRED)
  endforeach()
  file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
    msg/*.msg srv/*.srv action/*.action)
  rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${ARGN})
  ament_export_dependencies(rosidl_default_runtime)

  # Most of the time goes into reading the same headers for each interface. Only the wheels' pinned
  # generators are known to write sources that compile as one file.
  set(support ${PROJECT_NAME}__rosidl_typesupport)
  if(NOT DEFINED ENV{ROS_DISTRO})
    set_target_properties(${support}_c ${support}_cpp ${support}_fastrtps_c ${support}_fastrtps_cpp
      PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_precompile_headers(${support}_introspection_cpp
      PRIVATE <algorithm> <array> <memory> <string> <vector>)
  endif()

  # ROS's wheels export include folders that only their builder had.
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    if(folders MATCHES "/opt/python/")
      list(FILTER folders EXCLUDE REGEX "^/opt/python/")
      set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
    endif()
  endforeach()

  # CMake refuses to export numpy's headers from a .venv inside the source folder.
  set(target ${PROJECT_NAME}__rosidl_generator_py)
  if(TARGET ${target})
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    if(folders)
      list(FILTER folders EXCLUDE REGEX "/\\.venv/")
      set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
    endif()
  endif()
endmacro()
