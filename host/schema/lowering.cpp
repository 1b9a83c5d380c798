#include "host/schema/lowering.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/schema/reference.hpp"

namespace foregone::schema {
namespace {

constexpr std::size_t kMaxSchemaBytes = 1 << 20;
constexpr int kPartDepth = 3;
constexpr std::array kUnsupported = {"unevaluatedItems", "unevaluatedProperties", "$dynamicRef",
                                     "$recursiveRef"};
/// Draft 7 ignores these, though whoever wrote them meant something.
constexpr std::array kAfterDraft7 = {"prefixItems", "dependentRequired", "dependentSchemas", "minContains",
                                     "maxContains"};

void require(bool holds, std::string_view keyword) {
  if (!holds) throw CannotCheck("the schema has a malformed {}", in_quotes(keyword));
}

/// The value of `keyword`, if it is there. It must be of the given kind.
const json::value* find(const json::object& schema, std::string_view keyword, json::kind kind) {
  const auto* value = schema.if_contains(keyword);
  require(value == nullptr || value->kind() == kind, keyword);
  return value;
}

/// valijson would cut a key at its first NUL.
std::string_view whole_key(std::string_view key) {
  if (key.contains('\0')) throw CannotCheck("the schema names a key with a NUL in it");
  return key;
}

bool declares_draft7(const json::object& schema) {
  const auto dialect = text_at(schema, "$schema");
  const auto is = [dialect](std::string_view draft) {
    return dialect.contains(fmt::format("json-schema.org/{}", draft));
  };
  if (is("draft-07") || is("draft-06")) return true;
  if (dialect.empty() || is("draft/2020-12") || is("draft/2019-09") || is("schema")) return false;
  throw CannotCheck("the dialect {} is not supported", in_quotes(dialect));
}

std::string type_in_words(const json::value& type) {
  static const std::map<std::string_view, std::string> kWords = {
      {"array", "an array"},  {"boolean", "a boolean"}, {"integer", "an integer"}, {"null", "null"},
      {"number", "a number"}, {"object", "an object"},  {"string", "a string"}};
  require(type.is_string() && kWords.contains(type.get_string()), "type");
  return kWords.at(type.get_string());
}

Rule refusal(std::string problem) {
  return [=](Check& check, const json::value& value) { return check.refuse(value, problem); };
}

/// What lowering one schema shares among its subschemas.
struct Job {
  Lowered& out;
  Budget budget;
  bool draft7 = false;
  std::vector<Located> sources;  ///< By part. Those past the end of `out.parts` are still to be lowered.
  std::map<const json::value*, Part> parts;

  Part part_for(Located source) {
    const auto [known, is_new] = parts.try_emplace(source.schema, sources.size());
    if (is_new) sources.push_back(source);
    return known->second;
  }

  json::value clause_for(Rule rule) {
    budget.step();
    out.rules.push_back(std::move(rule));
    return json::object{{kRuleKeyword, std::ssize(out.rules) - 1}};
  }
};

json::value lower_subschema(Job& job, Located source, int depth);

/// Turns the keywords of one schema object into clauses, in the order in which faults are best reported.
class Clauses {
 public:
  Clauses(Job& job, Located source, int depth)
      : job_(job), schema_(source.schema->get_object()), resource_(*source.resource), depth_(depth) {}

  json::array lower() && {
    refuse_unsupported();
    reference();
    if (job_.draft7 && schema_.contains("$ref")) return std::move(clauses_);
    type();
    values();
    members();
    dependencies();
    items();
    limits();
    combinations();
    return std::move(clauses_);
  }

 private:
  void add(Rule rule) { clauses_.push_back(job_.clause_for(std::move(rule))); }
  void add(json::object clause) { clauses_.push_back(std::move(clause)); }
  /// valijson's own messages help nobody, so a rule records why `assertion` failed.
  json::value explained(json::object assertion, Rule why) {
    return json::object{{"if", std::move(assertion)}, {"else", job_.clause_for(std::move(why))}};
  }
  json::value nested(const json::value& schema) {
    return lower_subschema(job_, locate(schema, resource_), depth_ + 1);
  }
  Part part(const json::value& schema) { return job_.part_for(locate(schema, resource_)); }

  void refuse_unsupported() const {
    for (const auto* keyword : kUnsupported) {
      if (schema_.contains(keyword)) throw CannotCheck("the keyword {} is not supported", keyword);
    }
    for (const auto* keyword : kAfterDraft7) {
      if (job_.draft7 && schema_.contains(keyword)) throw CannotCheck("draft 7 has no keyword {}", keyword);
    }
    if (schema_.contains("$schema") && declares_draft7(schema_) != job_.draft7) {
      throw CannotCheck("the schema mixes dialects");
    }
  }

  void reference() {
    const auto* reference = find(schema_, "$ref", json::kind::string);
    if (reference == nullptr) return;
    const Part target = job_.part_for(follow_reference(reference->get_string(), resource_));
    add([target](Check& check, const json::value& value) { return check.matches(target, value); });
  }

  void type() {
    const auto* type = schema_.if_contains("type");
    if (type == nullptr) return;
    std::vector<std::string> words;
    for (const auto& one : type->is_array() ? type->get_array() : json::array(1, *type)) {
      words.push_back(type_in_words(one));
    }
    require(!words.empty(), "type");
    const auto expected = fmt::format("{}", fmt::join(words, " or "));
    clauses_.push_back(explained({{"type", *type}}, [expected](Check& check, const json::value& value) {
      return check.expect(value, expected);
    }));
  }

  void values() {
    if (const auto* only = schema_.if_contains("const")) add(choice_rule(json::array(1, *only)));
    if (const auto* choices = find(schema_, "enum", json::kind::array))
      add(choice_rule(choices->get_array()));
    if (const auto* pattern = find(schema_, "pattern", json::kind::string)) {
      add(pattern_rule(std::string(pattern->get_string()), job_.budget));
    }
  }

  const Decimal* count(std::string_view keyword) const {
    const auto* count = find(schema_, keyword, json::kind::int64);
    if (count == nullptr) return nullptr;
    require(job_.out.numbers.number(*count).sign() >= 0, keyword);
    return &job_.out.numbers.number(*count);
  }

  void limits() {
    for (const auto* keyword : {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}) {
      if (const auto* limit = schema_.if_contains(keyword)) {
        require(limit->is_number(), keyword);
        add(bound_rule(keyword, *limit));
      }
    }
    for (const auto* keyword :
         {"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}) {
      if (count(keyword) != nullptr) add(size_rule(keyword, schema_.at(keyword)));
    }
    if (const auto* divisor = schema_.if_contains("multipleOf")) {
      require(divisor->is_number() && job_.out.numbers.number(*divisor).sign() > 0, "multipleOf");
      add(multiple_rule(*divisor));
    }
  }

  json::array required(const json::array& keys) {
    json::array clauses;
    for (const auto& key : keys) {
      require(key.is_string(), "required");
      clauses.push_back(explained({{"required", json::array{whole_key(key.get_string())}}},
                                  refusal("lacks the required key " + in_quotes(key.get_string()))));
    }
    return clauses;
  }

  void members() {
    MemberSchemas rest;
    if (const auto* properties = find(schema_, "properties", json::kind::object)) {
      json::object lowered;
      for (const auto& property : properties->get_object()) {
        rest.named.emplace_back(property.key());
        lowered[whole_key(property.key())] = nested(property.value());
      }
      add(json::object{{"properties", std::move(lowered)}});
    }
    if (const auto* patterns = find(schema_, "patternProperties", json::kind::object)) {
      for (const auto& property : patterns->get_object()) {
        rest.patterns.emplace_back(Pattern(property.key(), job_.budget), part(property.value()));
      }
    }
    if (const auto* others = schema_.if_contains("additionalProperties")) {
      rest.closed = *others == false;
      if (!others->is_bool()) rest.others = part(*others);
    }
    if (rest.closed || rest.others || !rest.patterns.empty()) add(members_rule(std::move(rest)));
    if (const auto* names = schema_.if_contains("propertyNames")) add(names_rule(part(*names)));
    if (const auto* keys = find(schema_, "required", json::kind::array)) {
      add(json::object{{"allOf", required(keys->get_array())}});
    }
  }

  void dependencies() {
    for (const auto* keyword : {"dependencies", "dependentRequired", "dependentSchemas"}) {
      const auto* dependencies = find(schema_, keyword, json::kind::object);
      if (dependencies == nullptr) continue;
      for (const auto& [key, needs] : dependencies->get_object()) {
        const json::object present{{"type", "object"}, {"required", json::array{whole_key(key)}}};
        add(json::object{{"if", present},
                         {"then", needs.is_array() ? json::object{{"allOf", required(needs.get_array())}}
                                                   : nested(needs)}});
      }
    }
  }

  json::array each_nested(const json::array& schemas) {
    json::array lowered;
    for (const auto& schema : schemas) lowered.push_back(nested(schema));
    return lowered;
  }

  void items() {
    const auto* first = find(schema_, "prefixItems", json::kind::array);
    const auto* rest = schema_.if_contains("items");
    if (first == nullptr && rest != nullptr && rest->is_array()) {
      first = std::exchange(rest, schema_.if_contains("additionalItems"));
    }
    if (first != nullptr) {
      add(json::object{{"items", each_nested(first->get_array())},
                       {"additionalItems", rest != nullptr ? nested(*rest) : json::object()}});
    } else if (rest != nullptr) {
      add(json::object{{"items", nested(*rest)}});
    }
    if (const auto* unique = find(schema_, "uniqueItems", json::kind::bool_);
        unique != nullptr && *unique == true) {
      add(unique_rule());
    }
    if (const auto* wanted = schema_.if_contains("contains")) {
      const auto* least = count("minContains");
      const auto* most = count("maxContains");
      add(contains_rule(part(*wanted), least != nullptr ? *least : Decimal("1"),
                        most != nullptr ? std::optional(*most) : std::nullopt));
    }
  }

  void combinations() {
    if (const auto* all = find(schema_, "allOf", json::kind::array)) {
      add(json::object{{"allOf", each_nested(all->get_array())}});
    }
    for (const std::string_view keyword : {"anyOf", "oneOf"}) {
      const auto* forms = find(schema_, keyword, json::kind::array);
      if (forms == nullptr) continue;
      std::vector<Part> branches;
      for (const auto& form : forms->get_array()) branches.push_back(part(form));
      require(!branches.empty(), keyword);
      add(union_rule(std::move(branches), keyword == "oneOf"));
    }
    if (const auto* banned = schema_.if_contains("not")) {
      clauses_.push_back(
          explained({{"not", nested(*banned)}}, refusal("must not fit " + job_.out.numbers.text(*banned))));
    }
    if (!schema_.contains("if")) return;
    json::object conditional;
    for (const auto* keyword : {"if", "then", "else"}) {
      if (const auto* branch = schema_.if_contains(keyword)) conditional[keyword] = nested(*branch);
    }
    add(std::move(conditional));
  }

  Job& job_;
  const json::object& schema_;
  const json::value& resource_;
  int depth_;
  json::array clauses_;
};

json::value lower_subschema(Job& job, Located source, int depth) {
  if (*source.schema == false) return job.clause_for(refusal("is not allowed here"));
  if (depth == kPartDepth) {
    return job.clause_for([part = job.part_for(source)](Check& check, const json::value& value) {
      return check.matches(part, value);
    });
  }
  // Every subschema has a rule, even an empty one, so that no work escapes the budget.
  auto lowered = job.clause_for([](Check&, const json::value&) { return true; });
  if (*source.schema == true) return lowered;
  require(source.schema->is_object(), "subschema");
  lowered.get_object()["allOf"] = Clauses(job, source, depth).lower();
  return lowered;
}

}  // namespace

Lowered lower(std::string_view text) {
  if (text.size() > kMaxSchemaBytes) throw CannotCheck("the schema is larger than 1 MB");
  if (const auto sound = check_json(text, DuplicateKeys::refuse); !sound) {
    throw CannotCheck("the schema cannot be read: {}", sound.error());
  }
  Lowered out;
  Job job{out};
  const auto root = out.numbers.read(trim(text), job.budget);
  job.draft7 = root.is_object() && declares_draft7(root.get_object());
  job.part_for({&root, &root});
  while (out.parts.size() < job.sources.size()) {
    out.parts.push_back(lower_subschema(job, job.sources[out.parts.size()], 0));
  }
  return out;
}

}  // namespace foregone::schema
