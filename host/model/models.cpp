#include "host/model/models.hpp"

#include <algorithm>
#include <random>
#include <ranges>

#include "host/base/text.hpp"

namespace foregone {
namespace {

using Seconds = std::chrono::duration<double>;
constexpr Seconds kFirstPause{0.5};
constexpr Seconds kLongestBackoff{16};
constexpr Seconds kLongestRetryAfter{120};

Seconds backoff(int failures) {
  // Spread, so that agents which failed together do not come back together.
  static std::minstd_rand random(std::random_device{}());
  const auto spread = std::uniform_real_distribution(0.75, 1.0)(random);
  return std::min(kFirstPause * (1U << static_cast<unsigned>(failures)), kLongestBackoff) * spread;
}

/// How long to wait before the next try. Throws if there is to be none.
Seconds pause_after(const ProviderError& error, int failures, int retries) {
  if (error.kind != ProviderError::Kind::transient || retries == 0) throw error;
  if (failures == retries) {
    throw ProviderError(error.kind, fmt::format("{} (tried {} times)", error.what(), retries + 1));
  }
  const Seconds asked = error.retry_after.value_or(Duration::zero());
  if (asked > kLongestRetryAfter) {
    throw ProviderError(error.kind, fmt::format("{} (it asks for a pause of {:.0f} s: resume then)",
                                                error.what(), asked.count()));
  }
  return std::max(asked, backoff(failures));
}

}  // namespace

Models::Models(Settings settings) : settings_(std::move(settings)) {
  for (auto& endpoint : settings_.endpoints) {
    if (auto url = base_url_for(endpoint.name); !url.empty()) endpoint.redirect(std::move(url));
  }
}

Registration Models::add(std::string name, Provider provider) {
  const auto [place, added] = providers_.emplace(std::move(name), std::move(provider));
  if (!added) throw UsageError("two providers are named {}: rename or disable one", place->first);
  return Registration([this, place] { providers_.erase(place); });
}

ModelName Models::resolve(std::string_view model) const {
  if (model.empty()) {
    throw UsageError(
        "no model is chosen: pass -m provider/model, such as -m deepseek/deepseek-flash, or set "
        "FOREGONE_MODEL");
  }
  const auto slash = model.find('/');
  const auto provider = ascii_lower(model.substr(0, slash));
  if (slash == std::string_view::npos || slash + 1 == model.size() || !providers_.contains(provider)) {
    throw UsageError("unknown model \"{}\": write provider/model, where the provider is one of {}", model,
                     fmt::join(std::views::keys(providers_), ", "));
  }
  return {provider, std::string(model.substr(slash + 1)), base_url_for(provider)};
}

const Endpoint* Models::endpoint(std::string_view model) const {
  const auto found =
      std::ranges::find(endpoints(), ascii_lower(model.substr(0, model.find('/'))), &Endpoint::name);
  return found != endpoints().end() ? &*found : nullptr;
}

std::string Models::base_url_for(const std::string& provider) const {
  const bool covered = settings_.model.empty() || ascii_lower(settings_.model).starts_with(provider + '/');
  return covered ? settings_.base_url : "";
}

Task<AssistantMessage> Models::complete(ModelRequest& request) const {
  const auto model = resolve(request.conversation.prefix().model);
  const auto provider = providers_.at(model.provider);
  for (int failures = 0;; ++failures) {
    Seconds pause{};
    try {
      co_return co_await provider(model, request);
    } catch (const ProviderError& error) {
      pause = pause_after(error, failures, settings_.retries);
      request.dialogue.emit(Retrying{error.what(), pause.count()});
    }
    co_await sleep_for(std::chrono::duration_cast<Duration>(pause));
  }
}

}  // namespace foregone
