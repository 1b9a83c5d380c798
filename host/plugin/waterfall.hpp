// Typed events. An event is a struct that names its types:
//
//   struct Asked { static constexpr std::string_view name = "a/b"; using Input = ...; using Output = ...; };
//
// With an `Output` it is a waterfall: each listener answers, or calls `next()` for the rest of the chain.
// Without one it is a broadcast: every listener is called, and none may wait.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/registration.hpp"

namespace foregone {

template <class E>
concept WaterfallEvent = requires { typename E::Output; };

template <class E>
class Next;

namespace detail {

template <class E>
struct Signature {
  using Type = void(typename E::Input&);
};
template <WaterfallEvent E>
struct Signature<E> {
  using Type = Task<typename E::Output>(typename E::Input&, Next<E>);
};

/// Rethrows the exception in flight: as it is if it is an `Error` or a cancellation, else as an `Error` that
/// names the plugin.
[[noreturn]] void rethrow_blaming(std::string_view plugin, std::string_view event);

struct Subscription {
  std::string plugin;
  int order;
  std::shared_ptr<void> listener;
};

}  // namespace detail

template <class E>
using Listener = std::function<typename detail::Signature<E>::Type>;

/// What answers a waterfall when no listener does.
template <class E>
using Terminal = std::function<Task<typename E::Output>(typename E::Input&)>;

/// The rest of a waterfall. It may be called again, as for a retry, while the listener runs.
template <class E>
class Next {
 public:
  Next(std::span<const detail::Subscription> rest, typename E::Input& input, const Terminal<E>& terminal)
      : rest_(rest), input_(&input), terminal_(&terminal) {}

  Task<typename E::Output> operator()() const { return rest_.empty() ? (*terminal_)(*input_) : enter(*this); }

 private:
  static Task<typename E::Output> enter(Next self) {
    const auto& first = self.rest_.front();
    self.rest_ = self.rest_.subspan(1);
    try {
      co_return co_await (*static_cast<Listener<E>*>(first.listener.get()))(*self.input_, self);
    } catch (...) {
      detail::rethrow_blaming(first.plugin, E::name);
    }
  }

  std::span<const detail::Subscription> rest_;
  typename E::Input* input_;
  const Terminal<E>* terminal_;
};

/// The listeners of every event. A run sees those that were there when it began.
class Events {
 public:
  /// Lower orders come first; equal ones in the order in which they were added.
  template <class E>
  Registration listen(std::string_view plugin, int order, Listener<E> listener) {
    return add(E::name, {std::string(plugin), order, std::make_shared<Listener<E>>(std::move(listener))});
  }

  template <WaterfallEvent E>
  Task<typename E::Output> run(typename E::Input& input, Terminal<E> terminal) const {
    const auto chain = chain_of(E::name);
    co_return co_await Next<E>(*chain, input, terminal)();
  }

  template <class E>
  void broadcast(typename E::Input& input) const {
    const auto chain = chain_of(E::name);
    for (const auto& subscription : *chain) {
      try {
        (*static_cast<Listener<E>*>(subscription.listener.get()))(input);
      } catch (...) {
        detail::rethrow_blaming(subscription.plugin, E::name);
      }
    }
  }

 private:
  using Chain = std::shared_ptr<const std::vector<detail::Subscription>>;
  Registration add(std::string_view event, detail::Subscription subscription);
  [[nodiscard]] Chain chain_of(std::string_view event) const;

  std::map<std::string, Chain, std::less<>> chains_;
};

}  // namespace foregone
