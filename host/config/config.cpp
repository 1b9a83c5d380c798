#include "host/config/config.hpp"

#include <algorithm>

#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "host/config/row_schema.hpp"
#include "host/config/trust.hpp"
#include "host/config/yaml.hpp"
#include "host/plugin/plugin.hpp"
#include "host/storage/home.hpp"

namespace foregone {
namespace {

/// Later layers win key by key, also inside a map; a list is replaced whole.
void merge(json::value& into, const json::value& layer) {
  if (!into.is_object() || !layer.is_object()) {
    into = layer;
    return;
  }
  for (const auto& member : layer.get_object()) merge(into.get_object()[member.key()], member.value());
}

void set(Row& row, std::string_view key, const json::value& value, std::string origin,
         const std::function<std::string(std::string_view pointer)>& where) {
  auto& merged = row.values[key];
  merge(merged, value);
  if (const auto fault = check_config_value(*row.plugin, key, merged)) {
    throw UsageError("{}: {}", where(fault->pointer), fault->message);
  }
  row.origins.insert_or_assign(std::string(key), std::move(origin));
}

/// Applies one file to the rows.
class Layer {
 public:
  Layer(std::vector<Row>& rows, std::string_view text, const fs::path& file)
      : rows_(rows), document_(or_throw<UsageError>(parse_yaml(text, file.string()))) {}

  void apply() { apply_list(or_throw<UsageError>(parse_json(document_.json)), ""); }

 private:
  [[noreturn]] void refuse(std::string_view pointer, std::string_view message) const {
    throw UsageError("{}: {}", document_.where(pointer), message);
  }

  void apply_list(const json::value& list, const std::string& pointer) {
    if (list.is_null()) return;
    if (!list.is_array()) refuse(pointer, "expected a list of rows, each starting with `- id: NAME`");
    std::size_t index = 0;
    for (const auto& element : list.get_array()) {
      const auto place = fmt::format("{}/{}", pointer, index++);
      if (!element.is_object()) refuse(place, "a row must be a map with an `id`");
      const auto& fields = element.get_object();
      if (fields.size() == 1 && fields.contains("insert")) {
        apply_list(fields.at("insert"), place + "/insert");
      } else {
        apply_row(fields, place);
      }
    }
  }

  Row& row_named(const json::object& fields, const std::string& pointer) {
    const auto id = text_at(fields, "id");
    std::vector<std::string_view> ids;
    for (auto& row : rows_) {
      if (row.plugin->id == id) return row;
      ids.push_back(row.plugin->id);
    }
    const auto fault = id.empty() ? "this row has no `id`" : fmt::format("unknown id \"{}\"", id);
    refuse(pointer + "/id", fmt::format("{}; the ids are {}", fault, fmt::join(ids, ", ")));
  }

  void apply_row(const json::object& fields, const std::string& pointer) {
    auto& row = row_named(fields, pointer);
    for (const auto& field : fields) {
      const std::string_view key = field.key();
      const auto place = child_pointer(pointer, key);
      if (key == "config") {
        apply_config(row, field.value(), place);
      } else if (key == "disabled") {
        if (!field.value().is_bool()) refuse(place, "disabled must be true or false");
        row.disabled = field.value().get_bool();
        row.disabled_origin = document_.where(place);
        if (row.disabled && row.plugin == &agent_plugin()) refuse(place, "the row agent cannot be disabled");
      } else if (key == "name") {
        const auto name = text_at(fields, "name");
        const auto expected = row.plugin->alias.empty() ? row.plugin->id : row.plugin->alias;
        if (name != row.plugin->id && name != expected)
          refuse(place, fmt::format("name must be {}, or left out", expected));
      } else if (key != "id") {
        refuse(place, fmt::format("unknown key \"{}\"; a row has id, name, disabled and config", key));
      }
    }
  }

  void apply_config(Row& row, const json::value& config, const std::string& pointer) {
    if (config.is_null()) return;
    if (!config.is_object()) refuse(pointer, "config must be a map of keys and values");
    for (const auto& member : config.get_object()) {
      const auto place = child_pointer(pointer, member.key());
      set(row, member.key(), member.value(), document_.where(place),
          [&](std::string_view inside) { return document_.where(place + std::string(inside)); });
    }
  }

  std::vector<Row>& rows_;
  YamlDocument document_;
};

Row default_row(const Plugin& plugin) {
  Row row{.plugin = &plugin, .values = config_defaults(plugin)};
  for (const auto& member : row.values) row.origins.emplace(member.key(), "default");
  return row;
}

}  // namespace

Config::Config(std::span<const Plugin* const> plugins, Home& home, const fs::path& workspace,
               std::span<const fs::path> patches, std::span<const Setting> settings) {
  for (const auto* plugin : plugins) rows_.push_back(default_row(*plugin));
  const auto apply_file = [&](const fs::path& file) {
    Layer(rows_, or_throw<UsageError>(read_file(file, kMaxYamlBytes)), file).apply();
  };

  std::error_code absent;
  const auto personal = home.folder() / "config.yml";
  if (fs::exists(personal, absent)) apply_file(personal);

  const auto local = workspace / ".foregone" / "config.yml";
  if (fs::exists(local, absent) && !fs::equivalent(local, personal, absent)) {
    if (const auto text = read_trusted(home, local)) {
      Layer(rows_, *text, local).apply();
    } else {
      log::warn("{} is ignored, since it is new or has changed: read it, then run `foregone trust`",
                local.string());
    }
  }

  for (const auto& patch : patches) apply_file(patch);
  for (const auto& setting : settings) {
    set(const_cast<Row&>(row(setting.row)), setting.key, setting.value, setting.origin,
        [&](std::string_view) { return setting.origin; });
  }
}

const Row& Config::row(std::string_view id) const {
  const auto found = std::ranges::find_if(rows_, [&](const Row& row) { return row.plugin->id == id; });
  if (found == rows_.end()) throw UsageError("there is no plugin with the id {}", id);
  return *found;
}

}  // namespace foregone
