#include "host/plugin/context.hpp"

namespace foregone {

Context::~Context() {
  while (!registrations_.empty()) registrations_.pop_back();
}

const json::object& Context::config() const {
  return host_.config().row(plugin_.id).values;
}

void Context::keep(Registration registration) {
  registrations_.push_back(std::move(registration));
}

void Context::add_tool(Tool tool) {
  keep(host_.tools().add(std::move(tool)));
}

void Context::add_provider(std::string name, Provider provider) {
  keep(host_.models().add(std::move(name), std::move(provider)));
}

}  // namespace foregone
