// Puts a repository's AGENTS.md files, and a list of its skills, into the system prompt.
#include <climits>
#include <ranges>
#include <set>

#include "host/agent/agent.hpp"
#include "host/agent/prefix_draft.hpp"
#include "host/base/embedded.hpp"
#include "host/base/text.hpp"
#include "host/plugin/context.hpp"
#include "repository.hpp"
#include "skill.hpp"

namespace foregone::instructions {
namespace {

constexpr std::size_t kFrontMatterBytes = 16'384;
constexpr std::size_t kSkillListBytes = 16'384;
constexpr std::size_t kMostSkillFolders = 500;
/// After the sections of other plugins, which are the same in every workspace and so cached for longer.
constexpr int kOrder = 100;

std::vector<fs::path> skill_folders(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code none;
  for (fs::directory_iterator at(folder / ".agents/skills", none), end;
       at != end && found.size() < kMostSkillFolders; at.increment(none)) {
    found.push_back(at->path());
  }
  std::ranges::sort(found);
  return found;
}

/// The sections for one agent, read once.
class Briefing {
 public:
  Briefing(Agent& agent, std::size_t max_bytes)
      : agent_(agent), repository_(agent.workspace(), fs::weakly_canonical(agent.host().home().folder())) {
    add_agents_files(max_bytes);
    add_skills();
  }

  [[nodiscard]] const std::vector<std::string>& sections() const { return sections_; }

 private:
  /// The nearest file matters most: it has the first claim on the room, and the last word.
  void add_agents_files(std::size_t room) {
    std::set<fs::path> seen;
    for (const auto& folder : std::views::reverse(repository_.folders())) {
      const auto file = find_markdown(folder, "AGENTS");
      if (file.empty()) continue;
      const auto document = repository_.read(file, folder, room);
      if (!document) warn(file, "is ignored: " + document.error());
      if (!document || !seen.insert(document->file).second) continue;
      if (document->cut) warn(file, "is cut short: shorten it, or raise maxBytes in the row instructions");
      if (document->text.empty()) continue;
      room -= std::min(room, document->text.size());
      sections_.insert(sections_.begin(), fmt::format("Instructions from {}{}:\n{}", shown(file),
                                                      document->cut ? " (cut short)" : "", document->text));
    }
  }

  /// Of two skills with one name, the nearer counts.
  void add_skills() {
    std::string list;
    for (const auto& folder : std::views::reverse(repository_.folders())) {
      for (const auto& skill_folder : skill_folders(folder)) {
        const auto file = find_markdown(skill_folder, "SKILL");
        if (file.empty()) continue;
        if (list.size() >= kSkillListBytes) {
          warn(file, "and the skills after it are left out: the list of skills is full");
          break;
        }
        const auto line = offer_skill(file, folder);
        if (!line) warn(file, "is ignored: " + line.error());
        list += line.value_or("");
      }
    }
    if (!list.empty()) sections_.push_back("Skills. When one fits the task, read its file first:" + list);
  }

  Result<std::string> offer_skill(const fs::path& file, const fs::path& folder) {
    const auto document = repository_.read(file, folder, kFrontMatterBytes);
    if (!document) return std::unexpected(document.error());
    const auto skill = parse_skill(document->text, file.parent_path().filename().string());
    if (!skill) return std::unexpected(skill.error());
    if (!skill_names_.insert(skill->name).second) return "";
    if (!is_within(document->file, agent_.workspace())) {
      // A skill's scripts lie beside it; but a link must not open a whole folder of the repository's own.
      const auto beside = document->file.parent_path();
      agent_.let_read(is_within(beside, folder) && !is_within(agent_.workspace(), beside) ? beside
                                                                                          : document->file);
    }
    return fmt::format("\n- {} ({}): {}", skill->name, shown(document->file), skill->description);
  }

  [[nodiscard]] std::string shown(const fs::path& file) const {
    const auto& workspace = agent_.workspace();
    return one_line((is_within(file, workspace) ? file.lexically_relative(workspace) : file).string(),
                    PATH_MAX);
  }

  void warn(const fs::path& file, std::string_view what) {
    agent_.emit(Notice{fmt::format("{} {}", shown(file), what)});
  }

  Agent& agent_;
  Repository repository_;
  std::set<std::string> skill_names_;
  std::vector<std::string> sections_;
};

void apply(Context& context) {
  const auto max_bytes = integer_at(context.config(), "maxBytes").value_or(0);
  context.on<PrefixDraft>(
      [max_bytes](PrefixDraft& draft) {
        if (draft.agent == nullptr) return;
        const auto& sections = draft.agent->state<Briefing>(*draft.agent, max_bytes).sections();
        draft.sections.insert(draft.sections.end(), sections.begin(), sections.end());
      },
      kOrder);
}

}  // namespace
}  // namespace foregone::instructions

namespace foregone {

const Plugin& instructions_plugin() {
  static const Plugin plugin{.id = "instructions",
                             .summary = "AGENTS.md files and skills in the system prompt",
                             .config_schema = embedded("schemas/config/instructions.json"),
                             .apply = instructions::apply};
  return plugin;
}

}  // namespace foregone
