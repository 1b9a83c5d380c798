// The tool `fetch`.
#include <boost/asio/ip/address.hpp>

#include "address.hpp"
#include "content.hpp"
#include "host/base/embedded.hpp"
#include "host/base/text.hpp"
#include "host/http/client/client.hpp"
#include "host/plugin/context.hpp"
#include "url.hpp"

namespace foregone::fetch {
namespace {

constexpr std::size_t kMaxBodyBytes = std::size_t{5} << 20U;
constexpr std::size_t kMaxUrlBytes = 8192;
constexpr std::size_t kExcerptBytes = 500;
constexpr int kMaxRedirects = 10;

bool is_redirect(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

Task<http::ClientResponse> get(const json::object& config, std::string url) {
  if (url.size() > kMaxUrlBytes) throw Error("the address is longer than {} bytes", kMaxUrlBytes);
  const auto server = http::parse_location(url);
  if (!server) throw Error("\"{}\" is {}", one_line(url, kExcerptBytes), server.error());
  const auto allowed = fmt::format("{}", fmt::join(texts_at(config, "allowPrivate"), ","));
  http::ClientRequest request{
      .url = std::move(url),
      .headers = {{"Accept", "text/markdown, text/html;q=0.9, */*;q=0.8"}, {"Accept-Encoding", "identity"}},
      .silence_limit = std::chrono::hours(1),
      .admits = [&](const asio::ip::address& address) {
        return may_connect(*server, address.to_string(), allowed);
      }};
  try {
    co_return co_await http::send(std::move(request));
  } catch (const http::ClientError& error) {
    if (error.kind != http::ClientError::Kind::forbidden) throw;
    throw Error(
        "{}, since it is not public. The user can add \"{}\" to `allowPrivate` in the config row `fetch`",
        error.what(), server->authority());
  }
}

Task<Download> read_body(http::ClientResponse response, std::string url) {
  Download download{std::move(url), response.status(), std::string(response.header("content-type"))};
  if (is_binary_type(download.type)) co_return download;
  if (const auto coding = ascii_lower(response.header("content-encoding"));
      !coding.empty() && coding != "identity") {
    throw Error("the server answered {} in {}, although it was asked not to compress", download.status,
                one_line(coding, 40));
  }
  download.body = co_await response.read_up_to(kMaxBodyBytes + 1);
  download.complete = download.body.size() <= kMaxBodyBytes;
  co_return download;
}

Task<Download> follow(const json::object& config, std::string url) {
  for (int redirects = 0; redirects <= kMaxRedirects; ++redirects) {
    auto response = co_await get(config, url);
    const auto location = response.header("location");
    if (!is_redirect(response.status()) || location.empty())
      co_return co_await read_body(std::move(response), std::move(url));
    auto next = resolve_url(url, location);
    if (!next) throw Error("it redirects to \"{}\", which is no URL", one_line(location, kExcerptBytes));
    if (url.contains('#') && !next->contains('#')) *next += url.substr(url.find('#'));
    url = std::move(*next);
  }
  throw Error("it redirects more than {} times", kMaxRedirects);
}

/// The receipt has a true start of the page's text. The host's remarks are for the model alone.
ToolResult shown(const Readable& page, std::size_t limit) {
  const auto start = utf8_prefix(page.text, limit);
  auto result = ToolResult::success(std::string(start));
  result.receipt.out_truncated = !page.complete || start.size() < page.text.size();
  if (result.receipt.out_truncated) {
    result.text += fmt::format("\n[cut after {} of {}{} bytes]", start.size(),
                               page.complete ? "" : "at least ", page.text.size());
  } else if (start.empty()) {
    result.text = "[the page has no text]";
  }
  return result;
}

Task<ToolResult> fetch(const json::object* config, ToolRun& run) {
  const auto url = escaped_url(text_at(run.parsed(), "url"));
  const std::chrono::seconds timeout(integer_at(*config, "timeout").value_or(0));
  const auto download = co_await within(timeout, follow(*config, url));
  if (!download) {
    auto late = ToolResult::error(fmt::format("the page did not arrive within {} s", timeout.count()));
    late.receipt.timed_out = true;
    co_return late;
  }
  Result<Readable> page;
  co_await offload([&] { page = text_of(*download); });
  if (download->status >= 300) {
    const auto excerpt = page ? one_line(page->text, kExcerptBytes) : "";
    throw Error("the server answered {}{}{}", download->status, excerpt.empty() ? "" : ": ", excerpt);
  }
  auto result =
      shown(or_throw(std::move(page)), static_cast<std::size_t>(integer_at(*config, "maxBytes").value_or(0)));
  if (download->url != url) result.text.insert(0, fmt::format("[redirected to {}]\n", download->url));
  co_return result;
}

void apply(Context& context) {
  context.add_tool(
      {.spec = {"fetch", "Read a web page, from its #anchor if given.",
                R"({"type":"object","properties":{"url":{"type":"string"}},"required":["url"]})"},
       .effect = Effect::leaves_sandbox,
       .headline = "url",
       .run = std::bind_front(fetch, &context.config())});
}

}  // namespace
}  // namespace foregone::fetch

namespace foregone {

const Plugin& fetch_plugin() {
  static const Plugin plugin{.id = "fetch",
                             .summary = "The tool fetch: a web page as text",
                             .config_schema = embedded("schemas/config/fetch.json"),
                             .apply = fetch::apply};
  return plugin;
}

}  // namespace foregone
