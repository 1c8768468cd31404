# The installed tree finds everything from where it lies, so it can be moved or packed. docs/install.md lists its parts.
set(libraries lib/warpscope)
set(documents share/doc/warpscope)
find_path(WARPSCOPE_ENVIRONMENT conda-meta DOC "The conda environment whose libraries are installed with the program")

set_target_properties(warpscope PROPERTIES INSTALL_RPATH $ORIGIN/../${libraries})
install(TARGETS warpscope DESTINATION libexec)
install(PROGRAMS warpscope.sh DESTINATION bin RENAME warpscope)
install(TARGETS warpscope_runtime DESTINATION ${libraries})
install(FILES warpscope.desktop DESTINATION share/applications)
install(FILES warpscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ../CHANGELOG.md ../LICENSE ../README.md DESTINATION ${documents})
install(DIRECTORY ../docs DESTINATION ${documents})

string(REGEX MATCH "^[0-9]+\\.[0-9]+" cuda_release ${CMAKE_CUDA_COMPILER_VERSION})
configure_file(bundle.cmake.in bundle.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake)

set(CPACK_GENERATOR TXZ)
set(CPACK_PACKAGE_FILE_NAME warpscope-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
