cmake_minimum_required(VERSION 3.25)
project(hone VERSION 0.1.0 LANGUAGES C CXX)

include(CTest)
include(cmake/Toolchain.cmake)

add_subdirectory(compile_commands)
add_subdirectory(analyses)
add_subdirectory(rewriters)
add_subdirectory(src)
include(cmake/Packaging.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
