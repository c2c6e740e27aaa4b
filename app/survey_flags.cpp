// The commands of scree survey, and their options, which come from the keys of the survey file.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scree/app/commands.hpp"
#include "scree/io/case/keys.hpp"
#include "scree/io/case/schema.hpp"

namespace scree::app {
namespace {

// "[words](link)" becomes "words", and backticks go.
std::string plain_words(std::string_view markdown) {
  std::string text(markdown);
  if (const auto link = text.find("]("); link != std::string::npos)
    text.erase(link, text.find(')', link) + 1 - link);
  std::erase_if(text, [](char c) { return c == '`' || c == '[' || c == ']' || c == '"'; });
  return text;
}

SurveyFlag flag_of(const io::Key& key, const std::string& table, const std::string& prefix) {
  SurveyFlag flag{"--" + prefix + std::string(key.name),
                  (table.empty() ? "" : table + ".") + std::string(key.name),
                  plain_words(key.help)};
  std::ranges::replace(flag.name, '_', '-');
  if (!key.unit.empty()) flag.help += fmt::format(" ({})", key.unit);
  const auto is = [&]<class... T>() { return (std::holds_alternative<T*>(key.slot) || ...); };
  if (is.operator()<bool>()) return flag;
  if (const std::string usual = io::value_text(key).value_or(std::string(key.if_omitted));
      !usual.empty())
    flag.help += " [" + plain_words(usual) + "]";
  flag.values = "VALUE";
  if (const auto* choice = std::get_if<Choice>(&key.slot))
    flag.values = fmt::format("{}", fmt::join(choice->names, "|"));
  if (is.operator()<Vec3, std::optional<Vec3>>()) flag.values = "X Y Z", flag.count = 3;
  if (is.operator()<Box>()) flag.values = "X0 Y0 Z0 X1 Y1 Z1", flag.count = 6;
  if (is.operator()<std::vector<double>, std::vector<std::int64_t>>()) flag.values = "A,B,...";
  return flag;
}

// Adds a flag for each of the named keys of the table, or for all its keys.
void add_flags(SurveyCommand& command, const std::string& table,
               const std::vector<std::string_view>& names = {}, const std::string& prefix = "") {
  io::Survey blank;
  const std::vector<io::Table> tables = io::tables_of(blank);
  const io::Keys keys = table.empty()
                            ? io::top_level_keys(blank)
                            : std::ranges::find(tables, table, &io::Table::name)->add("").keys();
  for (const io::Key& key : keys) {
    if (names.empty() || std::ranges::count(names, key.name) > 0)
      command.flags.push_back(flag_of(key, table, prefix));
  }
}

SurveyCommand command_of(const char* name, const char* help, const char* files,
                         const std::vector<std::string>& tables) {
  SurveyCommand command{name, help, std::string(files) + "; or a survey file"};
  const bool samples = command.name == "sample";
  add_flags(command, "", {"csv"});
  add_flags(command, "before", {"up", "shift"});
  if (!samples) add_flags(command, "after", {"shift"}, "after-");
  samples ? add_flags(command, "clean", {"crop"}) : add_flags(command, "clean");
  for (const std::string& table : tables) {
    if (table == "align") {
      add_flags(command, table, {"pairs"});
    } else if (table == "sample") {
      add_flags(command, table, {"spacing", "noise", "seed"});
      add_flags(command, "before", {"turn", "move"});
    } else if (table == "case") {
      add_flags(command, table,
                {"density", "friction", "restitution", "rolling", "duration", "fragments", "draw"});
      command.flags.push_back({"--no-align", "align.enabled=false", "Takes the scans as they lie"});
      command.flags.push_back({"--no-run", "case.run=false", "Only writes the case"});
    } else {
      add_flags(command, table);
    }
  }
  if (std::ranges::count(tables, "change") == 0) return command;
  add_flags(command, "", {"viewpoint", "facing"});
  if (command.name != "case")
    command.flags.push_back({"--align", "align.enabled=true", "Aligns the later scan first"});
  return command;
}

}  // namespace

std::vector<SurveyCommand> survey_commands() {
  constexpr const char *kTwo = "The earlier and the later cloud", *kOneOrTwo = "One cloud, or two";
  return {
      command_of("clean", "Crop, thin, and drop outliers and vegetation", kOneOrTwo, {}),
      command_of("align", "Move the later scan onto the earlier", kTwo, {"align"}),
      command_of("change", "Find M3C2 distances, and the volumes lost and gained", kTwo,
                 {"align", "change"}),
      command_of("mesh", "Make a terrain mesh, with the scars of a later scan", kOneOrTwo,
                 {"mesh", "align", "change"}),
      command_of("rock", "Make the closed body of a loss", kTwo, {"rock", "align", "change"}),
      command_of("joints", "Find planes, and their sets", "A cloud", {"joints"}),
      command_of("case", "Do it all, run the case, and compare it with the scans", kTwo,
                 {"align", "change", "mesh", "rock", "joints", "case"}),
      {"compare", "Set a run of a survey's case beside its scans",
       "The survey's folder, and the run's [its run/]"},
      command_of("sample", "Scan meshes, to rehearse a survey", "Meshes or rasters", {"sample"}),
  };
}

}  // namespace scree::app
