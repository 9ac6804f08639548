hone_library(hone_rewriters)
target_link_libraries(hone_rewriters PUBLIC hone_analyses)

# The guard's helpers are real headers, which the program carries as strings.
foreach(Part switches ranges guard version launch loops budget sweep tiles threads)
  set(Header ${PROJECT_SOURCE_DIR}/include/hone/runtime/${Part}.h)
  file(READ ${Header} Text)
  file(CONFIGURE OUTPUT ${Part}.inc CONTENT "R\"hone(@Text@)hone\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${Header})
endforeach()
target_include_directories(hone_rewriters PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
