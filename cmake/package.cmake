# `cmake --install`, and the .deb and tarball that `cpack` makes of the same files.
include(GNUInstallDirs)

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS foregone)
install(FILES completions/foregone.bash DESTINATION ${data}/bash-completion/completions RENAME foregone)
install(FILES completions/foregone.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks in the first folder under /usr, and every zsh in the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES completions/foregone.zsh DESTINATION ${data}/zsh/${folder} RENAME _foregone)
endforeach()
install(DIRECTORY schemas DESTINATION ${data}/foregone)
install(DIRECTORY docs examples TYPE DOC PATTERN build EXCLUDE)
install(FILES LICENSE TYPE DOC)
install(FILES NOTICE README.md CHANGELOG.md TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Foregone project")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_FILE_NAME foregone-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "agent host that never pays a model for a foregone conclusion")
set(CPACK_PACKAGE_DESCRIPTION "A coding agent and plugin host. It runs the steps that a model has already
decided on without asking it again, in a sandbox, and keeps a record of each.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, ca-certificates, libmd4c-html0, libxml2")
set(boost ${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-json${boost}-dev, libboost-url${boost}-dev, libfmt-dev")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
