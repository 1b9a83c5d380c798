#include "host/plugin/command.hpp"

#include "host/base/number.hpp"
#include "host/plugin/host.hpp"

namespace foregone {

Invocation::Invocation(const HostOptions& options, Arguments arguments)
    : options_(options), arguments_(std::move(arguments)) {}

Invocation::~Invocation() = default;

Host& Invocation::host() {
  if (!host_) host_ = std::make_unique<Host>(options_);
  return *host_;
}

bool Invocation::has(std::string_view name) const {
  return arguments_.contains(name);
}

std::vector<std::string> Invocation::values(std::string_view name) const {
  const auto found = arguments_.find(name);
  return found != arguments_.end() ? found->second : std::vector<std::string>();
}

std::string Invocation::value(std::string_view name, std::string_view otherwise) const {
  auto given = values(name);
  return given.empty() ? std::string(otherwise) : std::move(given.back());
}

std::optional<std::int64_t> Invocation::integer(std::string_view name, std::int64_t least,
                                                std::int64_t most) const {
  if (!has(name)) return std::nullopt;
  const auto text = value(name);
  const auto number = parse_number<std::int64_t>(text);
  if (!number || *number < least || *number > most) {
    throw UsageError("{} must be a whole number from {} to {}, not \"{}\"", name, least, most, text);
  }
  return number;
}

Registration Invocation::on_interrupt(std::function<void()> handler) {
  return Registration(
      [this, before = std::exchange(on_interrupt_, std::move(handler))] { on_interrupt_ = before; });
}

bool Invocation::interrupt() const {
  const auto handler = on_interrupt_;
  if (handler) handler();
  return static_cast<bool>(handler);
}

}  // namespace foregone
