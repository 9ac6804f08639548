hone_library(hone_analyses)
target_link_libraries(hone_analyses PUBLIC hone_compile_commands)
set_source_files_properties(Parse.cpp PROPERTIES
  COMPILE_DEFINITIONS HONE_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang")
target_include_directories(hone_analyses SYSTEM PRIVATE ${LLVM_INCLUDE_DIR}/polly) # For isl.
