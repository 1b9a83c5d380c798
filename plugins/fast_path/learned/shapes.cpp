#include "shapes.hpp"

#include <algorithm>

#include "../grammar/question.hpp"
#include "host/base/hash.hpp"
#include "trigger.hpp"

namespace foregone::fast_path {
namespace {

constexpr int kMostExamples = 1000;

}  // namespace

std::optional<std::string> shape_of(std::string_view prompt) {
  if (prompt.size() > kLongestLearnedPrompt || prompt.contains('\n')) return std::nullopt;
  const Question question(prompt, 0);
  std::string shape;
  for (const char c : question.text()) {
    if (!is_digit(c)) {
      shape += c;
      continue;
    }
    // A sign, a point, or the next item of a list makes no new shape.
    const auto last = shape.find_last_not_of(" ,.-");
    if (last != shape.npos && shape[last] == '#') shape.resize(last);
    if (shape.ends_with('-')) shape.pop_back();
    shape += '#';
  }
  const bool has_literal = std::ranges::any_of(question.text(), is_digit) || !question.quotation().empty();
  const bool has_words = question.chinese() || std::ranges::count_if(shape, is_letter) > 2;
  return has_literal && has_words ? std::optional(shape) : std::nullopt;
}

Database& Shapes::tables() {
  // A shape is kept as its hash, so that no words stay behind when their session is deleted.
  return home_.database().migrate("detector_shapes", {R"(
    CREATE TABLE detector_examples(shape TEXT UNIQUE NOT NULL, session TEXT NOT NULL, prompt TEXT NOT NULL);
    CREATE TABLE detector_tries(shape TEXT PRIMARY KEY) WITHOUT ROWID)"});
}

bool Shapes::has_tables() {
  return home_.has_tables_of("detector_shapes");
}

std::optional<Example> Shapes::example(std::string_view shape) {
  if (!has_tables()) return std::nullopt;
  auto row = tables().query("SELECT prompt, session FROM detector_examples WHERE shape=?", {sha256(shape)});
  return row.next() ? std::optional(Example{std::string(row.text(0)), std::string(row.text(1))})
                    : std::nullopt;
}

void Shapes::note_plain_answer(std::string_view shape, std::string_view session, std::string_view prompt) {
  auto& database = tables();
  database.run("REPLACE INTO detector_examples VALUES(?,?,?)", {sha256(shape), session, prompt});
  database.run("DELETE FROM detector_examples WHERE rowid<=?", {database.last_row_id() - kMostExamples});
}

void Shapes::note_tool_use(std::string_view shape) {
  if (has_tables()) tables().run("DELETE FROM detector_examples WHERE shape=?", {sha256(shape)});
}

std::vector<std::string> Shapes::examples() {
  std::vector<std::string> prompts;
  auto rows = tables().query("SELECT prompt FROM detector_examples");
  while (rows.next()) prompts.emplace_back(rows.text(0));
  return prompts;
}

void Shapes::erase_session(std::string_view session) {
  if (has_tables()) tables().run("DELETE FROM detector_examples WHERE session=?", {session});
}

bool Shapes::tried(std::string_view shape) {
  return has_tables() && tables().query("SELECT 1 FROM detector_tries WHERE shape=?", {sha256(shape)}).next();
}

void Shapes::mark_tried(std::string_view shape) {
  tables().run("REPLACE INTO detector_tries VALUES(?)", {sha256(shape)});
}

void Shapes::unmark_tried(std::string_view shape) {
  if (has_tables()) tables().run("DELETE FROM detector_tries WHERE shape=?", {sha256(shape)});
}

}  // namespace foregone::fast_path
