#include "host/plugin/waterfall.hpp"

#include "host/base/error.hpp"

namespace foregone {

void detail::rethrow_blaming(std::string_view plugin, std::string_view event) {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    if (is_cancellation(error)) throw;
    throw Error("the plugin {} failed in {}: {}", plugin, event, error.what());
  } catch (...) {
    throw Error("the plugin {} failed in {}", plugin, event);
  }
}

Registration Events::add(std::string_view event, detail::Subscription subscription) {
  // Chains are replaced, never changed, so a run in flight keeps the one that it began with.
  const auto replace = [this, name = std::string(event)](const auto& change) {
    auto listeners = *chain_of(name);
    change(listeners);
    chains_[name] = std::make_shared<const std::vector<detail::Subscription>>(std::move(listeners));
  };
  const void* listener = subscription.listener.get();
  replace([&](auto& listeners) {
    const auto place =
        std::ranges::upper_bound(listeners, subscription.order, {}, &detail::Subscription::order);
    listeners.insert(place, std::move(subscription));
  });
  return Registration([replace, listener] {
    replace([&](auto& listeners) {
      std::erase_if(listeners, [&](const auto& other) { return other.listener.get() == listener; });
    });
  });
}

Events::Chain Events::chain_of(std::string_view event) const {
  static const Chain none = std::make_shared<const std::vector<detail::Subscription>>();
  const auto found = chains_.find(event);
  return found != chains_.end() ? found->second : none;
}

}  // namespace foregone
