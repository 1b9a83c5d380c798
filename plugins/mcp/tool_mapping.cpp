#include "tool_mapping.hpp"

#include <algorithm>
#include <cctype>

#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::mcp {
namespace {

constexpr std::size_t kLongestName = 64;
constexpr std::size_t kServerNameBytes = 20;
constexpr std::size_t kHashDigits = 8;
constexpr std::size_t kDescriptionBytes = 4000;
constexpr std::size_t kTextBytes = 32 << 10;
constexpr std::size_t kReceiptBytes = 256 << 10;
constexpr std::size_t kLabelBytes = 300;

std::string plain(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return name;
}

std::string block_text(std::string_view block) {
  const auto type = text_member(block, "type");
  const auto body = type == "resource" ? raw_member(block, "resource") : block;
  if (raw_member(body, "text").starts_with('"')) return text_member(body, "text");
  auto label = type;
  for (const auto* key : {"uri", "mimeType"}) {
    if (const auto detail = text_member(body, key); !detail.empty()) label += " " + detail;
  }
  const auto base64 = raw_member(body, "data").size() + raw_member(body, "blob").size();
  const auto size = base64 > 0 ? fmt::format(", {} KB, not shown", base64 * 3 / 4 / 1024 + 1) : "";
  return fmt::format("[{}{}]", one_line(label, kLabelBytes), size);
}

std::string bounded(std::string_view text) {
  const auto start = utf8_prefix(text, kTextBytes);
  if (start.size() == text.size()) return std::string(text);
  return fmt::format("{}\n[cut: {} more bytes; ask for less]", start, text.size() - start.size());
}

}  // namespace

std::string catalogue_name(std::string_view server, std::string_view tool) {
  auto name = fmt::format("mcp__{}__{}", server, tool);
  const bool ambiguous = server.contains("__") || server.ends_with('_');
  if (name.size() <= kLongestName && !ambiguous && plain(name) == name) return name;
  const auto hash = sha256(fmt::format("{}:{}{}", server.size(), server, tool)).substr(0, kHashDigits);
  name = plain(fmt::format("mcp__{}__{}", server.substr(0, kServerNameBytes), tool));
  return fmt::format("{}_{}", name.substr(0, kLongestName - kHashDigits - 1), hash);
}

Tool tool_from(std::string_view server, std::string_view listing) {
  auto schema = compact_json(raw_member(listing, "inputSchema"));
  // Providers refuse a whole request over one schema that has no type.
  if (!json_member(schema, "type")) schema = with_json_member(schema, "type", R"("object")");
  const bool read_only = raw_member(raw_member(listing, "annotations"), "readOnlyHint") == "true";
  return {.spec = {.name = catalogue_name(server, text_member(listing, "name")),
                   .description =
                       std::string(utf8_prefix(text_member(listing, "description"), kDescriptionBytes)),
                   .parameters = std::move(schema)},
          .effect = read_only ? Effect::reads : Effect::leaves_sandbox,
          .allowed_unattended = true};
}

ToolResult result_from(std::string_view result) {
  std::vector<std::string> blocks;
  for (const auto block : json_elements(raw_member(result, "content"))) blocks.push_back(block_text(block));
  auto structured = compact_json(raw_member(result, "structuredContent"));
  if (structured == "null") structured.clear();
  const auto text = blocks.empty() ? structured : fmt::to_string(fmt::join(blocks, "\n"));
  if (raw_member(result, "isError") == "true") {
    return ToolResult::error(text.empty() ? "the tool failed, and gave no reason" : bounded(text));
  }
  auto success = ToolResult::success(text.empty() ? "(no output)" : bounded(text));
  const auto& out = structured.empty() ? text : structured;
  success.receipt.out = utf8_prefix(out, kReceiptBytes);
  success.receipt.out_truncated = success.receipt.out.size() < out.size();
  return success;
}

}  // namespace foregone::mcp
