# foregone_embed(TARGET FOLDER...): compiles every file below the folders into TARGET, for `embedded()`.
function(foregone_embed target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  list(TRANSFORM ARGN APPEND /*)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  list(SORT files)
  set(index 0)
  foreach(file IN LISTS files)
    math(EXPR index "${index} + 1")
    # A compiler cache does not see what .incbin reads, so the source must change when the file does.
    file(SHA1 ${PROJECT_SOURCE_DIR}/${file} digest)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
    string(APPEND data "asm(R\"(.pushsection .rodata /* ${digest} */\nembedded_${index}: .incbin \"${PROJECT_SOURCE_DIR}/${file}\"\n"
      "embedded_${index}_end: .popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char embedded_${index}[], embedded_${index}_end[];\n")
    string(APPEND rows "    {\"${file}\", {embedded_${index}, embedded_${index}_end}},\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/embedded_files.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "host/base/embedded.hpp"
@data@
std::span<const foregone::EmbeddedFile> foregone::embedded_files() {
  static const EmbeddedFile files[] = {
@rows@  };
  return files;
}
]])
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()
