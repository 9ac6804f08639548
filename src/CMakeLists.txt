hone_library(hone_program)
target_link_libraries(hone_program PUBLIC hone_rewriters)

add_executable(hone Main.cpp)
hone_configure(hone)
target_link_libraries(hone PRIVATE hone_program)
set_source_files_properties(Main.cpp PROPERTIES COMPILE_DEFINITIONS HONE_VERSION="${PROJECT_VERSION}")
