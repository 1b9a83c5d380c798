#include "host/schema/reference.hpp"

#include <boost/url/pct_string_view.hpp>
#include <string>

#include "host/base/text.hpp"
#include "host/schema/budget.hpp"
#include "host/schema/fault.hpp"

namespace foregone::schema {
namespace {

/// The `$id` of a schema without its fragment, which draft 7 uses for anchors.
std::string_view address_of(const json::value& schema) {
  const auto id = schema.is_object() ? text_at(schema.get_object(), "$id") : "";
  return id.substr(0, id.find('#'));
}

}  // namespace

Located locate(const json::value& schema, const json::value& resource_around) {
  return {&schema, address_of(schema).empty() ? &resource_around : &schema};
}

Located follow_reference(std::string_view reference, const json::value& resource) {
  const auto address = reference.substr(0, reference.find('#'));
  const auto fragment = boost::urls::make_pct_string_view(reference.substr(address.size()));
  if (!fragment || (!address.empty() && address != address_of(resource))) {
    throw CannotCheck("the reference {} is not a pointer into the schema", in_quotes(reference));
  }
  const std::string pointer = fragment->decode();
  const auto steps = split(pointer, '/');
  if (!steps.empty() && steps.front().size() > 1)
    throw CannotCheck("references to anchors are not supported");
  Located at{&resource, &resource};
  for (std::size_t index = 1; index < steps.size(); ++index) {
    json::error_code absent;
    const auto* next = at.schema->find_pointer(fmt::format("/{}", steps[index]), absent);
    if (next == nullptr) throw CannotCheck("the reference {} leads nowhere", in_quotes(reference));
    at = locate(*next, *at.resource);
  }
  return at;
}

}  // namespace foregone::schema
