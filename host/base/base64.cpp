#include "host/base/base64.hpp"

#include <openssl/evp.h>
#include <algorithm>

namespace foregone {
namespace {

/// Returns the length that `code`, one of OpenSSL's block coders, has written to `to`.
int convert(decltype(&EVP_EncodeBlock) code, std::string_view from, std::string& to) {
  return code(reinterpret_cast<unsigned char*>(to.data()),
              reinterpret_cast<const unsigned char*>(from.data()), static_cast<int>(from.size()));
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text(((bytes.size() + 2) / 3 * 4) + 1, '\0');
  text.resize(convert(EVP_EncodeBlock, bytes, text));
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  bytes.resize(convert(EVP_DecodeBlock, text, bytes) - std::ranges::count(text, '='));
  return bytes;
}

}  // namespace foregone
