# libxml2 brings ICU with it, and loading the two would slow the start of every command. So it is not linked,
# but opened when the first page is read.
find_package(LibXml2 REQUIRED)
file(REAL_PATH ${LIBXML2_LIBRARY} library)
string(REGEX MATCH "libxml2\\.so\\.[0-9]+" soname ${library})
foregone_plugin()
target_include_directories(plugin_fetch SYSTEM PRIVATE ${LIBXML2_INCLUDE_DIRS})
set_source_files_properties(html_parser.cpp PROPERTIES
  COMPILE_DEFINITIONS LIBXML2_SONAME="${soname}" SKIP_PRECOMPILE_HEADERS ON)
