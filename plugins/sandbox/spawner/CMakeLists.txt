add_executable(sandbox_spawner main.cpp)
set_target_properties(sandbox_spawner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(sandbox_spawner PRIVATE
  -O2 -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions -fno-sanitize=all -fstack-protector-strong -fPIE)
target_link_options(sandbox_spawner PRIVATE -pie -s -fno-sanitize=all LINKER:--as-needed,-z,relro,-z,now)
