// The only file that includes valijson. It sees lowered schemas alone: see lowering.hpp.
#include "host/schema/schema.hpp"

#define VALIJSON_USE_EXCEPTIONS 1  // Or it aborts.
#include <deque>
#include <optional>
#include <utility>
#include <valijson/adapters/boost_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/schema/lowering.hpp"

namespace foregone {
namespace {

using namespace schema;
using valijson::adapters::BoostJsonAdapter;

constexpr int kMaxNestedParts = 400;

/// The part that valijson is applying now. It gives a custom constraint no state, nor the value itself.
class Frame {
 public:
  Frame(Check& check, const json::value& value)
      : check_(check), value_(value), outer_(current_), depth_(outer_ != nullptr ? outer_->depth_ + 1 : 0) {
    if (depth_ > kMaxNestedParts) throw CannotCheck("the schema refers to itself too deeply");
    current_ = this;
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { current_ = outer_; }

  /// `context` is valijson's path: "<root>", then "[key]" or "[index]" for each step down.
  static bool apply(const Rule& rule, const std::vector<std::string>& context) {
    const auto* value = &current_->value_;
    for (std::size_t at = 1; at < context.size(); ++at) {
      const auto step = context[at].substr(1, context[at].size() - 2);
      value = value->is_array() ? &value->at(std::stoul(step)) : &value->at(step);
    }
    current_->check_.budget.step();
    return rule(current_->check_, *value);
  }

 private:
  static inline thread_local Frame* current_ = nullptr;
  Check& check_;
  const json::value& value_;
  Frame* outer_;
  int depth_;
};

class RuleConstraint : public valijson::constraints::PolyConstraint {
 public:
  explicit RuleConstraint(const Rule& rule) : rule_(rule) {}

  bool validate(const valijson::adapters::Adapter& /*target*/, const std::vector<std::string>& context,
                valijson::ValidationResults* /*results*/) const override {
    return Frame::apply(rule_, context);
  }

 private:
  Constraint* cloneInto(void* memory) const override { return new (memory) RuleConstraint(rule_); }
  [[nodiscard]] std::size_t sizeOf() const override { return sizeof(RuleConstraint); }

  const Rule& rule_;
};

class RuleBuilder : public valijson::ConstraintBuilder {
 public:
  explicit RuleBuilder(const std::vector<Rule>& rules) : rules_(rules) {}

  [[nodiscard]] valijson::constraints::Constraint* make(
      const valijson::adapters::Adapter& index) const override {
    return new RuleConstraint(rules_.at(index.getInteger()));
  }

 private:
  const std::vector<Rule>& rules_;
};

class Validator {
 public:
  explicit Validator(std::string_view text) : lowered_(lower(text)) {
    valijson::SchemaParser parser(valijson::SchemaParser::kDraft7);
    parser.addConstraintBuilder(kRuleKeyword, new RuleBuilder(lowered_.rules));  // The parser deletes it.
    for (const auto& part : std::exchange(lowered_.parts, {})) {
      parser.populateSchema(BoostJsonAdapter(part), parts_.emplace_back());
    }
  }

  [[nodiscard]] SchemaVerdict check(std::string_view text) const {
    Check check{.numbers = ExactJson(&lowered_.numbers)};
    check.matches = [&](Part part, const json::value& value) {
      const Frame frame(check, value);
      return valijson::Validator().validate(parts_[part], BoostJsonAdapter(value), nullptr);
    };
    const auto instance = check.numbers.read(trim(text), check.budget);
    return check.matches(0, instance) ? SchemaVerdict{} : verdict_of(check.fault, instance, check.numbers);
  }

 private:
  Lowered lowered_;
  std::deque<valijson::Schema> parts_;
};

SchemaVerdict cannot_check(std::string reason) {
  return {.kind = SchemaVerdict::Kind::cannot_check, .reason = std::move(reason)};
}

}  // namespace

struct Schema::Compiled {
  std::string text;
  std::optional<Validator> validator;
  std::optional<SchemaVerdict> failure;
};

Schema::Schema(std::string text) : compiled_(std::make_shared<Compiled>(std::move(text))) {}

SchemaVerdict Schema::check(std::string_view instance) const {
  if (compiled_->failure) return *compiled_->failure;
  try {
    if (!compiled_->validator) compiled_->validator.emplace(compiled_->text);
    // Of two members with one key, a tool might read the one that was not checked.
    const auto sound = check_json(instance, DuplicateKeys::refuse);
    if (!sound) return {.kind = SchemaVerdict::Kind::invalid, .reason = one_line(sound.error(), 200)};
    return compiled_->validator->check(instance);
  } catch (const std::runtime_error& error) {
    if (!compiled_->validator) compiled_->failure = cannot_check(error.what());
    return cannot_check(error.what());
  }
}

}  // namespace foregone
