# What find_package(Hone) gives a project: the program as hone::hone, and two functions.

include(${CMAKE_CURRENT_LIST_DIR}/HoneTargets.cmake)

# hone_launch(TARGET... [OPTIONS OPTION...])
# Compiles the targets through `hone launch`, in front of any launcher that they have.
function(hone_launch)
  cmake_parse_arguments(PARSE_ARGV 0 Given "" "" OPTIONS)
  get_target_property(Program hone::hone LOCATION)
  foreach(Target ${Given_UNPARSED_ARGUMENTS})
    foreach(Language C CXX CUDA)
      get_property(Earlier TARGET ${Target} PROPERTY ${Language}_COMPILER_LAUNCHER)
      set_property(TARGET ${Target} PROPERTY ${Language}_COMPILER_LAUNCHER
        ${Program} launch ${Given_OPTIONS} ${Earlier})
    endforeach()
  endforeach()
endfunction()

# hone_add_targets([OPTION...])
# Adds the targets hone-check and hone-rewrite, which read the build's database.
function(hone_add_targets)
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    message(FATAL_ERROR "hone_add_targets needs CMAKE_EXPORT_COMPILE_COMMANDS")
  endif()
  set(Common -p ${CMAKE_BINARY_DIR} ${ARGN} WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} USES_TERMINAL VERBATIM)
  add_custom_target(hone-check COMMAND hone::hone check ${Common})
  add_custom_target(hone-rewrite COMMAND hone::hone rewrite -i ${Common})
endfunction()
