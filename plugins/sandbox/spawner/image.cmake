# Writes OUTPUT, a C++ file that holds the bytes of PROGRAM.
file(READ ${PROGRAM} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace foregone::sandbox {
std::string_view spawner_image() {
  static const char bytes[] = \"${bytes}\";
  return {bytes, sizeof bytes - 1};
}
}
")
