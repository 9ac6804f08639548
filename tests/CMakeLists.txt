find_package(Catch2 2.13 REQUIRED)

add_library(hone_test_main OBJECT Main.cpp)
target_link_libraries(hone_test_main PUBLIC Catch2::Catch2)
target_compile_options(hone_test_main PRIVATE -O0)

# Builds the tests in FOLDER, which mirrors the folder of LIBRARY.
function(hone_unit_tests FOLDER LIBRARY)
  file(GLOB Sources CONFIGURE_DEPENDS ${FOLDER}/*.cpp)
  add_executable(${FOLDER}_tests ${Sources})
  hone_configure(${FOLDER}_tests)
  target_include_directories(${FOLDER}_tests PRIVATE . ${PROJECT_SOURCE_DIR}/${FOLDER})
  target_link_libraries(${FOLDER}_tests PRIVATE ${LIBRARY} hone_test_main)
  add_test(NAME ${FOLDER} COMMAND ${FOLDER}_tests)
endfunction()

hone_unit_tests(compile_commands hone_compile_commands)
hone_unit_tests(analyses hone_analyses)
hone_unit_tests(rewriters hone_rewriters)
hone_unit_tests(src hone_program)
target_include_directories(analyses_tests SYSTEM PRIVATE ${LLVM_INCLUDE_DIR}/polly) # For isl.

# For scripts/fuzz-parsers. Instrumented copies of the parsers take the place of the libraries'.
file(GLOB Parsers ../compile_commands/*.cpp ../analyses/frontend/Tokens.cpp ../rewriters/text/Marks.cpp
  ../src/cli/Option*.cpp ../src/cli/ConfigFile.cpp ../src/edit/TextIndex.cpp ../src/lsp/[DST]*.cpp
  ../src/profile/Callgrind.cpp ../src/profile/PerfScript.cpp ../src/profile/Profile.cpp)
add_library(parser_copies OBJECT EXCLUDE_FROM_ALL ${Parsers})
set_target_properties(parser_copies PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(parser_copies PRIVATE HONE_VERSION="")
target_include_directories(parser_copies PUBLIC ../src)
target_link_libraries(parser_copies PUBLIC hone_program)
set(Sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(parser_copies PUBLIC ${Sanitizers} -gline-tables-only)
target_link_options(parser_copies PUBLIC ${Sanitizers})
add_executable(parser_fuzzer EXCLUDE_FROM_ALL parsers/Fuzzer.cpp)
target_link_libraries(parser_fuzzer PRIVATE parser_copies)
