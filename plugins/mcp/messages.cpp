#include "messages.hpp"

#include <algorithm>

#include "host/base/base64.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/base/version.hpp"

namespace foregone::mcp {
namespace {

std::string client_info() {
  return JsonObjectText().text("name", "foregone").text("version", version()).finish();
}

std::string_view capabilities(bool accepts_defaults) {
  return accepts_defaults ? R"({"elicitation":{"form":{}}})" : "{}";
}

/// The form filled in with its defaults; nothing if it needs more than those.
std::optional<std::string> defaults_of(std::string_view form) {
  JsonObjectText filled;
  for (const auto& field : json_members(raw_member(form, "properties"))) {
    if (const auto value = json_member(field.value, "default")) filled.raw(field.key, *value);
  }
  auto content = filled.finish();
  for (const auto key : json_elements(raw_member(form, "required"))) {
    if (!json_member(content, json_string_value(key).value_or(""))) return std::nullopt;
  }
  return content;
}

std::string header_value(std::string_view text) {
  const bool visible = std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
  if (visible && trim(text) == text && !text.starts_with("=?base64?")) return std::string(text);
  return fmt::format("=?base64?{}?=", to_base64(text));
}

void add_mirrored(http::ClientHeaders& headers, std::string_view schema, std::string_view value) {
  if (value.empty() || value == "null") return;
  if (const auto name = text_member(schema, "x-mcp-header"); !name.empty()) {
    headers.emplace_back("Mcp-Param-" + name,
                         header_value(json_string_value(value).value_or(std::string(value))));
  }
  for (const auto& property : json_members(raw_member(schema, "properties"))) {
    add_mirrored(headers, property.value, raw_member(value, property.key));
  }
}

}  // namespace

std::string initialize_params(std::string_view version, bool accepts_defaults) {
  JsonObjectText params;
  params.text("protocolVersion", version).raw("capabilities", capabilities(accepts_defaults));
  return params.raw("clientInfo", client_info()).finish();
}

std::string with_modern_meta(std::string_view params, bool accepts_defaults) {
  JsonObjectText meta;
  meta.text("io.modelcontextprotocol/protocolVersion", kModernVersion);
  meta.raw("io.modelcontextprotocol/clientInfo", client_info());
  meta.raw("io.modelcontextprotocol/clientCapabilities", capabilities(accepts_defaults));
  return with_json_member(params, "_meta", meta.finish());
}

std::optional<std::string> answer_to(std::string_view request, bool accepts_defaults) {
  const auto method = text_member(request, "method");
  if (method == "ping") return "{}";
  if (method != "elicitation/create") return std::nullopt;
  const auto form = raw_member(raw_member(request, "params"), "requestedSchema");
  const auto content = accepts_defaults && !form.empty() ? defaults_of(form) : std::nullopt;
  if (!content) return R"({"action":"decline"})";
  return JsonObjectText().text("action", "accept").raw("content", *content).finish();
}

Result<std::string> with_inputs(std::string_view params, std::string_view result, bool accepts_defaults) {
  JsonObjectText responses;
  for (const auto& request : json_members(raw_member(result, "inputRequests"))) {
    const auto answer = answer_to(request.value, accepts_defaults);
    if (!answer) return failure("it needs {}, which is not offered", text_member(request.value, "method"));
    responses.raw(request.key, *answer);
  }
  const auto answered = with_json_member(params, "inputResponses", responses.finish());
  return with_json_member(answered, "requestState", json_member(result, "requestState"));
}

http::ClientHeaders call_headers(std::string_view tool, std::string_view schema, std::string_view arguments) {
  http::ClientHeaders headers{{"Mcp-Name", header_value(tool)}};
  if (schema.contains("x-mcp-header")) add_mirrored(headers, schema, arguments);
  return headers;
}

}  // namespace foregone::mcp
