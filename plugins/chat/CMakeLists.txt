# Loading libedit and the three libraries behind it would slow the start of every command, so it is linked
# statically where the system has the archives.
pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET GLOBAL libedit)
set(archives)
foreach(name IN LISTS EDIT_STATIC_LIBRARIES)
  find_library(ARCHIVE_OF_${name} lib${name}.a HINTS ${EDIT_STATIC_LIBRARY_DIRS})
  list(APPEND archives ${ARCHIVE_OF_${name}})
endforeach()
if(archives MATCHES NOTFOUND)
  foregone_plugin(PkgConfig::EDIT)
else()
  # The C library comes first, or libbsd would replace some of its functions for the whole program.
  foregone_plugin(c ${archives})
endif()
