hone_library(hone_program)
target_link_libraries(hone_program PUBLIC hone_rewriters)
target_include_directories(hone_program INTERFACE .)

add_executable(hone Main.cpp)
hone_configure(hone)
target_link_libraries(hone PRIVATE hone_program)
set_source_files_properties(Main.cpp report/Sarif.cpp lsp/Server.cpp PROPERTIES
  COMPILE_DEFINITIONS HONE_VERSION="${PROJECT_VERSION}")

# The page of `hone analyze` is made of real files, which the program carries as strings.
foreach(Part page.html page.css page.js tree.js)
  set(File ${CMAKE_CURRENT_SOURCE_DIR}/analyze/page/${Part})
  file(READ ${File} Text)
  file(CONFIGURE OUTPUT ${Part}.inc CONTENT "R\"hone(@Text@)hone\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${File})
endforeach()
target_include_directories(hone_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
