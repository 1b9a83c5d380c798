#include "model_checks.hpp"

#include <algorithm>

#include "host/base/console.hpp"
#include "host/base/text.hpp"
#include "host/http/client/client.hpp"
#include "host/http/client/destination.hpp"
#include "host/model/complaint.hpp"

namespace foregone::doctor {
namespace {

constexpr auto kPatience = std::chrono::seconds(15);
constexpr std::size_t kMaxListBytes = std::size_t{8} << 20U;
constexpr std::size_t kQuotedBytes = 300;

struct Answer {
  int status = 0;
  std::string body;
};

Finding check_key(const Endpoint& endpoint) {
  if (const auto checked = endpoint.check_key(); !checked) return {"key", Status::problem, checked.error()};
  if (endpoint.key_use == Endpoint::KeyUse::withheld)
    return {"key", Status::note,
            "none is sent to another machine over plain http: use https if one is needed"};
  if (endpoint.key().empty()) return {"key", Status::ok, "none is set, and this server may need none"};
  return {"key", Status::ok, endpoint.key_variable + " is set"};
}

Task<Answer> list_models(const Endpoint& endpoint) {
  http::ClientRequest request{
      .url = endpoint.url(endpoint.wire == Wire::anthropic ? "/v1/models" : "/models"),
      .headers = endpoint.headers()};
  auto response = co_await http::send(std::move(request));
  auto body = co_await response.read_up_to(kMaxListBytes);
  co_return Answer{response.status(), std::move(body)};
}

/// A list may leave out aliases, so a name that it lacks is no proof of a mistake.
Finding judge_list(const json::array& list, std::string_view name) {
  std::vector<std::string_view> ids;
  for (const auto& model : list) {
    if (model.is_object()) ids.push_back(text_at(model.get_object(), "id"));
  }
  // Gemini's ids start with `models/`, and Ollama's end with a tag.
  const auto is_it = [&](std::string_view id) {
    return id == name || id == fmt::format("models/{}", name) || id == fmt::format("{}:latest", name);
  };
  if (std::ranges::any_of(ids, is_it))
    return {"server", Status::ok, fmt::format("it answers, and lists {}", name)};
  return {"server", Status::note,
          fmt::format("it answers, but does not list {}: check the name against [{}]", name,
                      one_line(fmt::format("{}", fmt::join(ids, ", ")), kQuotedBytes))};
}

Finding judge(const Answer& answer, const Endpoint& endpoint, std::string_view name) {
  if (answer.status == 200) {
    const auto body = parse_json_object(answer.body);
    if (body && body->contains("data")) return judge_list(array_at(*body, "data"), name);
  }
  if (answer.status == 200 || answer.status == 404 || answer.status == 405) {
    return {
        "server", Status::note,
        "it answers, but with no list of models: if turns fail, check the base URL, which often ends in /v1"};
  }
  const std::string words = read_complaint(answer.status, answer.body).what();
  const auto remedy = remedy_for(endpoint, name, answer.status, words);
  return {"server", Status::problem,
          fmt::format("it answered {} ({}): {}", answer.status,
                      one_line(endpoint.without_secrets(words), kQuotedBytes),
                      remedy.empty() ? "try again later" : remedy)};
}

Task<Finding> check_server(const Endpoint& endpoint, std::string name) {
  console::err("Asking {} for its list of models, {}. That costs no tokens; --offline skips it.",
               or_throw(http::parse_location(endpoint.base_url)).authority(),
               endpoint.key().empty() ? "with no key" : "with the key");
  std::string fault = fmt::format("no answer came within {} s", kPatience.count());
  try {
    if (const auto answer = co_await within(kPatience, list_models(endpoint)))
      co_return judge(*answer, endpoint, name);
  } catch (const http::ClientError& error) {
    using Kind = http::ClientError::Kind;
    if (error.kind == Kind::invalid || error.kind == Kind::untrusted)
      co_return Finding{"server", Status::problem, error.what()};
    fault = error.what();
  }
  co_return Finding{"server", Status::problem,
                    fault + ": check the address and the network, and that the server is running"};
}

}  // namespace

std::vector<Finding> skip_model(const std::string& why) {
  return {{"model", Status::skipped, why}, {"key", Status::skipped, why}, {"server", Status::skipped, why}};
}

Task<std::vector<Finding>> check_model(const Models& models, bool offline) {
  auto findings = skip_model("it needs a model that is reached over HTTP");
  auto& model = findings[0];
  auto& key = findings[1];
  auto& server = findings[2];
  ModelName chosen;
  try {
    chosen = models.resolve(models.default_model());
  } catch (const UsageError& error) {
    model = {"model", Status::problem, error.what()};
    co_return findings;
  }
  model = {"model", Status::ok, models.default_model()};
  const auto* endpoint = models.endpoint(models.default_model());
  if (endpoint == nullptr) co_return findings;
  key = check_key(*endpoint);
  if (key.status == Status::problem) {
    server.detail = "it needs the key";
  } else if (offline) {
    server.detail = "--offline";
  } else {
    server = co_await check_server(*endpoint, chosen.name);
  }
  co_return findings;
}

}  // namespace foregone::doctor
