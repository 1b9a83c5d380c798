#include "host/schema/schema.hpp"

namespace foregone {

struct Schema::Compiled {
  std::string text;
};

Schema::Schema(std::string text) : compiled_(std::make_shared<Compiled>(std::move(text))) {}

SchemaVerdict Schema::check(std::string_view /*instance*/) const {
  return {.kind = SchemaVerdict::Kind::cannot_check, .reason = "this build has no schema validator"};
}

}  // namespace foregone
