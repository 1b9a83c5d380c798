#include "host/plugin/config.hpp"

#include <algorithm>

#include "host/base/json_text.hpp"
#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "host/config/trust.hpp"
#include "host/config/yaml.hpp"
#include "host/plugin/library.hpp"
#include "host/plugin/plugin.hpp"
#include "host/plugin/row_schema.hpp"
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

Row default_row(const Plugin& plugin) {
  Row row{.plugin = &plugin, .values = config_defaults(plugin)};
  for (const auto& member : row.values) row.origins.emplace(member.key(), "default");
  return row;
}

/// What the layers say, between them, about a plugin that is not built in.
struct LibraryRow {
  Library library;
  std::string origin;
  bool disabled = false;
};
using LibraryRows = std::map<std::string, LibraryRow, std::less<>>;

/// One file of rows.
class Layer {
 public:
  Layer(std::string_view text, const fs::path& file)
      : document_(or_throw<UsageError>(parse_yaml(text, file.string()))) {
    read_list(or_throw<UsageError>(parse_json(document_.json)), "");
  }

  void declare(LibraryRows& libraries) const {
    for (const auto& [pointer, fields] : entries_) {
      const std::string id(text_at(fields, "id"));
      if (fields.contains("library")) {
        libraries[id].library = library_of(fields, pointer);
        libraries[id].origin = document_.where(pointer + "/library");
      } else if (fields.contains("sha256")) {
        refuse(pointer + "/sha256", "sha256 goes beside a library");
      }
      if (libraries.contains(id) && fields.contains("disabled"))
        libraries[id].disabled = flag_at(fields, "disabled");
    }
  }

  /// A disabled library is not loaded, so there is no row to apply its fields to.
  void apply(std::vector<Row>& rows, const LibraryRows& libraries) const {
    for (const auto& [pointer, fields] : entries_) {
      const auto library = libraries.find(text_at(fields, "id"));
      if (library == libraries.end() || !library->second.disabled)
        apply_row(row_named(rows, fields, pointer), fields, pointer);
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view pointer, std::string_view message) const {
    throw UsageError("{}: {}", document_.where(pointer), message);
  }

  void read_list(const json::value& list, const std::string& pointer) {
    if (list.is_null()) return;
    if (!list.is_array()) refuse(pointer, "expected a list of rows, each starting with `- id: NAME`");
    std::size_t index = 0;
    for (const auto& element : list.get_array()) {
      const auto place = fmt::format("{}/{}", pointer, index++);
      if (!element.is_object()) refuse(place, "a row must be a map with an `id`");
      const auto& fields = element.get_object();
      if (fields.size() == 1 && fields.contains("insert")) {
        read_list(fields.at("insert"), place + "/insert");
      } else {
        entries_.emplace_back(place, fields);
      }
    }
  }

  [[nodiscard]] Library library_of(const json::object& fields, const std::string& pointer) const {
    if (text_at(fields, "id").empty()) refuse(pointer, "this row has no `id`");
    const auto file = text_at(fields, "library");
    if (file.empty()) refuse(pointer + "/library", "library must be the path of a shared library");
    const auto hash = text_at(fields, "sha256");
    if (hash.empty() && fields.contains("sha256"))
      refuse(pointer + "/sha256", "sha256 must be 64 hex digits");
    return {(fs::path(document_.name).parent_path() / file).lexically_normal(), std::string(hash)};
  }

  Row& row_named(std::vector<Row>& rows, const json::object& fields, const std::string& pointer) const {
    const auto id = text_at(fields, "id");
    std::vector<std::string_view> ids;
    for (auto& row : rows) {
      if (row.plugin->id == id) return row;
      ids.push_back(row.plugin->id);
    }
    const auto fault = id.empty() ? "this row has no `id`" : fmt::format("unknown id \"{}\"", id);
    refuse(pointer + "/id", fmt::format("{}; the ids are {}", fault, fmt::join(ids, ", ")));
  }

  void apply_row(Row& row, const json::object& fields, const std::string& pointer) const {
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
      } else if (key != "id" && key != "library" && key != "sha256") {
        refuse(place, fmt::format("unknown key \"{}\"; a row has id, name, disabled, config, library and "
                                  "sha256, and its settings go under config",
                                  key));
      }
    }
  }

  void apply_config(Row& row, const json::value& config, const std::string& pointer) const {
    if (config.is_null()) return;
    if (!config.is_object()) refuse(pointer, "config must be a map of keys and values");
    for (const auto& member : config.get_object()) {
      const auto place = child_pointer(pointer, member.key());
      set(row, member.key(), member.value(), document_.where(place),
          [&](std::string_view inside) { return document_.where(place + std::string(inside)); });
    }
  }

  YamlDocument document_;
  std::vector<std::pair<std::string, json::object>> entries_;  ///< Each with its JSON Pointer.
};

std::vector<Layer> read_layers(Home& home, const fs::path& workspace, std::span<const fs::path> patches) {
  std::vector<Layer> layers;
  const auto add_file = [&](const fs::path& file) {
    layers.emplace_back(or_throw<UsageError>(read_file(file, kMaxYamlBytes)), fs::absolute(file));
  };

  std::error_code absent;
  const auto personal = home.folder() / "config.yml";
  if (fs::exists(personal, absent)) add_file(personal);

  const auto local = workspace / ".foregone" / "config.yml";
  if (fs::exists(local, absent) && !fs::equivalent(local, personal, absent)) {
    if (const auto text = read_trusted(home, local)) {
      layers.emplace_back(*text, local);
    } else {
      log::warn("{} is ignored, since it is new or has changed: read it, then run `foregone trust`",
                local.string());
    }
  }

  for (auto file : {personal, local}) {
    if (fs::exists(file.replace_extension(".yaml"), absent))
      log::warn("{} is ignored: the configuration is read from config.yml", file.string());
  }

  for (const auto& patch : patches) add_file(patch);
  return layers;
}

Row load_row(std::string_view id, const LibraryRow& declared, const Home& home) {
  try {
    const auto* plugin = &load_plugin(declared.library, home);
    if (plugin->id != id) throw Error("this library holds the plugin {}: give its row that id", plugin->id);
    if (!plugin->flags.empty()) throw Error("{} has flags, which only a built-in plugin can add", id);
    if (!plugin->config_schema.empty() && !is_json_object(plugin->config_schema))
      throw Error("the config schema of {} is not a JSON object", id);
    auto row = default_row(*plugin);
    row.from_library = true;
    return row;
  } catch (const std::exception& error) {
    throw UsageError("{}: {}", declared.origin, error.what());
  }
}

}  // namespace

Config::Config(std::span<const Plugin* const> plugins, Home& home, const fs::path& workspace,
               std::span<const fs::path> patches, std::span<const Setting> settings) {
  for (const auto* plugin : plugins) rows_.push_back(default_row(*plugin));
  const auto layers = read_layers(home, workspace, patches);

  LibraryRows libraries;
  for (const auto& layer : layers) layer.declare(libraries);
  for (const auto& [id, declared] : libraries) {
    if (std::ranges::find(plugins, id, &Plugin::id) != plugins.end())
      throw UsageError("{}: {} is built in, so its row takes no library", declared.origin, id);
    if (!declared.disabled) rows_.push_back(load_row(id, declared, home));
  }

  for (const auto& layer : layers) layer.apply(rows_, libraries);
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
