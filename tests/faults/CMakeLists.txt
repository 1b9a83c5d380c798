# The tests look for it beside the executable.
add_library(fault_shim MODULE shim.cpp)
set_target_properties(fault_shim PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(foregone fault_shim)
