# Only md4c's headers are needed here. The library is loaded at first use: linked, it would slow every start.
pkg_check_modules(MD4C REQUIRED md4c-html)
foregone_plugin()
target_include_directories(plugin_api SYSTEM PRIVATE ${MD4C_INCLUDE_DIRS})
