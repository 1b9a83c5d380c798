#include "envelope.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <algorithm>
#include <array>

#include "host/base/base64.hpp"
#include "host/base/text.hpp"

namespace foregone::gateway {
namespace {

constexpr std::string_view kOpening = "<!--foregone:1:";
constexpr std::string_view kClosing = "-->";
constexpr std::string_view kGap = "\n\n";
constexpr std::string_view kNoHmac = "OpenSSL cannot compute HMAC-SHA256: check its configuration";
constexpr std::size_t kSignatureBytes = 18;

std::shared_ptr<EVP_MAC_CTX> hmac_context() {
  const std::unique_ptr<EVP_MAC, decltype(&EVP_MAC_free)> mac(EVP_MAC_fetch(nullptr, "HMAC", nullptr),
                                                              EVP_MAC_free);
  std::shared_ptr<EVP_MAC_CTX> context(mac ? EVP_MAC_CTX_new(mac.get()) : nullptr, EVP_MAC_CTX_free);
  std::string digest = "SHA256";
  const std::array settings{OSSL_PARAM_construct_utf8_string("digest", digest.data(), 0),
                            OSSL_PARAM_construct_end()};
  if (!context || EVP_MAC_CTX_set_params(context.get(), settings.data()) != 1) throw Error("{}", kNoHmac);
  return context;
}

/// One spelling for all the ways in which a client may write a value again.
std::string canonical(std::string_view value) {
  if (const auto text = json_string_value(value)) return json_quoted(*text);
  std::vector<std::string> parts;
  for (const auto element : json_elements(value)) parts.push_back(canonical(element));
  for (const auto& member : json_members(value))
    parts.push_back(json_quoted(member.key) + canonical(member.value));
  if (value.starts_with('{')) std::ranges::sort(parts);
  if (value.starts_with('{') || value.starts_with('['))
    return fmt::format("{}{})", value[0], fmt::join(parts, ","));
  const bool is_word = value == "true" || value == "false" || value == "null";
  return is_word ? std::string(value) : fmt::to_string(std::strtod(std::string(value).c_str(), nullptr));
}

}  // namespace

std::string place_after(const Message& previous) {
  if (previous.is_system()) return "";
  return previous.role + ' ' + (previous.role == "tool" ? previous.text("tool_call_id") : previous.words());
}

bool mentions_envelope(std::string_view json) {
  // Some encoders escape `<`.
  return json.contains("!--foregone:");
}

Sealer::Sealer(std::string_view token) : context_(hmac_context()), key_(hmac(token, "foregone envelope")) {}

std::string Sealer::hmac(std::string_view key, std::string_view data) const {
  std::string digest(EVP_MAX_MD_SIZE, '\0');
  std::size_t size = 0;
  if (EVP_MAC_init(context_.get(), reinterpret_cast<const unsigned char*>(key.data()), key.size(), nullptr) !=
          1 ||
      EVP_MAC_update(context_.get(), reinterpret_cast<const unsigned char*>(data.data()), data.size()) != 1 ||
      EVP_MAC_final(context_.get(), reinterpret_cast<unsigned char*>(digest.data()), &size, digest.size()) !=
          1) {
    throw Error("{}", kNoHmac);
  }
  digest.resize(size);
  return digest;
}

std::string Sealer::sign(std::string_view text, const std::vector<ToolCall>& calls, std::string_view place,
                         std::string_view payload) const {
  std::string data(kOpening);
  const auto add = [&](std::string_view part) {
    data.append(fmt::to_string(part.size())).append(":").append(part);
  };
  for (const auto part : {payload, place, trim(text)}) add(part);
  for (const auto& call : calls) {
    add(call.id);
    add(call.name);
    add(canonical(trim(call.wire_arguments())));
  }
  return to_base64(hmac(key_, data).substr(0, kSignatureBytes));
}

std::string Sealer::seal(const AssistantMessage& shown, std::string_view place,
                         std::string_view payload) const {
  const auto encoded = to_base64(payload);
  return fmt::format("{}{}{}:{}{}", shown.text.empty() ? "" : kGap, kOpening,
                     sign(shown.text, shown.calls, place, encoded), encoded, kClosing);
}

std::optional<std::string> Sealer::open(AssistantMessage& message, std::string_view place) const {
  const std::string_view whole = message.text;
  const auto start = whole.rfind(kOpening);
  if (start == std::string_view::npos) return std::nullopt;
  const auto rest = trim(whole.substr(start)).substr(kOpening.size());
  if (!rest.ends_with(kClosing)) return std::nullopt;
  const auto parts = split(rest.substr(0, rest.size() - kClosing.size()), ':');
  if (parts.size() != 2) return std::nullopt;
  auto text = whole.substr(0, start);
  if (text.ends_with(kGap)) text.remove_suffix(kGap.size());
  const auto expected = sign(text, message.calls, place, parts[1]);
  if (parts[0].size() != expected.size() ||
      CRYPTO_memcmp(parts[0].data(), expected.data(), expected.size()) != 0) {
    return std::nullopt;
  }
  auto payload = from_base64(parts[1]);
  message.text.resize(text.size());
  return payload;
}

}  // namespace foregone::gateway
