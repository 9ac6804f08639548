hone_library(hone_analyses)
target_link_libraries(hone_analyses PUBLIC hone_compile_commands)
set_source_files_properties(frontend/Parse.cpp PROPERTIES
  COMPILE_DEFINITIONS HONE_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang")
target_include_directories(hone_analyses SYSTEM PRIVATE ${LLVM_INCLUDE_DIR}/polly) # For isl.

# The program carries its own CUDA and OpenACC headers as strings.
file(GLOB_RECURSE Headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/frontend/builtin frontend/builtin/*.h*)
set(Entries "")
foreach(Name ${Headers})
  file(READ frontend/builtin/${Name} Text)
  string(APPEND Entries "{\"${Name}\", R\"hone(${Text})hone\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS frontend/builtin/${Name})
endforeach()
file(STRINGS frontend/builtin/cuda/aliases.txt Aliases)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS frontend/builtin/cuda/aliases.txt)
foreach(Name ${Aliases})
  string(APPEND Entries "{\"cuda/${Name}\", \"#include <cuda_runtime.h>\\n\"},\n")
endforeach()
file(CONFIGURE OUTPUT builtin.inc CONTENT "@Entries@" @ONLY)
target_include_directories(hone_analyses PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
