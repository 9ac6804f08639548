# What `cmake --install` and CPack deliver.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The manual page and the completions come from the table of options.
set(Manual ${PROJECT_BINARY_DIR}/manual)
add_executable(hone_write_manual src/manual/Main.cpp)
hone_configure(hone_write_manual)
target_include_directories(hone_write_manual PRIVATE src)
target_compile_definitions(hone_write_manual PRIVATE HONE_VERSION="${PROJECT_VERSION}")
target_link_libraries(hone_write_manual PRIVATE hone_program)
add_custom_command(OUTPUT ${Manual}/hone.1.gz ${Manual}/hone.bash ${Manual}/_hone
  COMMAND ${CMAKE_COMMAND} -E make_directory ${Manual}
  COMMAND hone_write_manual ${Manual}
  COMMAND gzip -9nf ${Manual}/hone.1
  DEPENDS hone_write_manual)
add_custom_target(hone_manual ALL DEPENDS ${Manual}/hone.1.gz)

# An LLVM that the loader would not find by itself.
if(NOT LLVM_LIBRARY_DIR MATCHES "^/usr/lib")
  set_target_properties(hone PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
endif()

set(Data ${CMAKE_INSTALL_DATADIR})
install(TARGETS hone EXPORT HoneTargets)
install(FILES ${Manual}/hone.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${Manual}/hone.bash DESTINATION ${Data}/bash-completion/completions RENAME hone)
install(FILES ${Manual}/_hone DESTINATION ${Data}/zsh/vendor-completions)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

write_basic_package_version_file(HoneConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT HoneTargets NAMESPACE hone:: DESTINATION ${Data}/cmake/Hone)
install(FILES cmake/HoneConfig.cmake ${PROJECT_BINARY_DIR}/HoneConfigVersion.cmake
  DESTINATION ${Data}/cmake/Hone)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The hone maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "rewrites C, C++ and CUDA source to run faster")
set(CPACK_PACKAGE_DESCRIPTION "Reads compile_commands.json and prints a diff: guarded restrict clones,
array elements kept in registers, and loops in place of recursion.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Parsing needs Clang's own headers, omp.h, and the C and C++ libraries' headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev, \
libomp-${LLVM_VERSION_MAJOR}-dev, libc6-dev, g++")
include(CPack)
