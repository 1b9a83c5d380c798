# The spawner is a program of its own, so that it starts and forks at little cost. The plugin carries its bytes.
add_subdirectory(spawner)
set_source_files_properties(spawner/main.cpp PROPERTIES HEADER_FILE_ONLY ON)
add_custom_command(OUTPUT spawner_image.cpp DEPENDS sandbox_spawner spawner/image.cmake
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:sandbox_spawner> -DOUTPUT=spawner_image.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/spawner/image.cmake)

foregone_plugin()
target_sources(plugin_sandbox PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/spawner_image.cpp)
