#include "host/base/hash.hpp"

// OpenSSL's EVP interface loads its configuration and providers first, which costs more than a whole step.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <unistd.h>
#include <array>

#include "host/base/error.hpp"

namespace foregone {

std::string sha256(std::string_view bytes) {
  SHA256_CTX context;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  SHA256_Final(digest.data(), &context);
  static constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * digest.size());
  for (const unsigned byte : digest) {
    hex += kDigits[byte >> 4U];
    hex += kDigits[byte & 15U];
  }
  return hex;
}

std::string random_id(std::size_t length) {
  static constexpr std::string_view kAlphabet = "0123456789abcdefghjkmnpqrstvwxyz";
  std::string id(length, '\0');
  if (::getentropy(id.data(), id.size()) != 0) throw Error("the system's random source cannot be read");
  for (char& letter : id) letter = kAlphabet[static_cast<unsigned char>(letter) % kAlphabet.size()];
  return id;
}

}  // namespace foregone
