# Finds LLVM and sets how every target of the project is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(HONE_WERROR "Treat compiler warnings as errors" OFF)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(HONE_CLANG_LIBRARY clang-cpp REQUIRED NO_DEFAULT_PATH PATHS ${LLVM_LIBRARY_DIR})
find_package(nlohmann_json 3.11 REQUIRED)

find_program(HONE_CCACHE ccache)
if(HONE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache caches files that use a precompiled header only with these two settings.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${HONE_CCACHE})
endif()

# libLLVM also exports Polly and Polly's isl.
add_library(hone_settings INTERFACE)
target_include_directories(hone_settings INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(hone_settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(hone_settings INTERFACE ${HONE_CLANG_LIBRARY} LLVM nlohmann_json::nlohmann_json)
target_compile_options(hone_settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${HONE_WERROR}>:-Werror>
  -Wno-deprecated-declarations # libstdc++ 12's stable_sort trips over itself.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

add_library(hone_precompiled OBJECT ${CMAKE_CURRENT_LIST_DIR}/Precompiled.cpp)
target_link_libraries(hone_precompiled PRIVATE hone_settings)
target_precompile_headers(hone_precompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)

# Gives TARGET the project's settings and its precompiled header.
function(hone_configure TARGET)
  target_link_libraries(${TARGET} PUBLIC hone_settings)
  target_precompile_headers(${TARGET} REUSE_FROM hone_precompiled)
endfunction()

# Defines the static library TARGET from every source file below the current folder.
function(hone_library TARGET)
  file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER Sources EXCLUDE REGEX "/Main\\.cpp$")
  add_library(${TARGET} STATIC ${Sources})
  target_include_directories(${TARGET} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  hone_configure(${TARGET})
endfunction()

# For scripts/lint.
add_library(hone_tidy_scope MODULE EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/TidyScope.cpp)
target_link_libraries(hone_tidy_scope PRIVATE hone_settings)
