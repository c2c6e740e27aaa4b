#include "scree/io/case/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "scree/io/case/toml_text.hpp"
#include "scree/io/read/text.hpp"

namespace scree::io {
namespace {

// A key that is there twice keeps its spelling, and is then refused as unknown.
void lower_keys(toml::table& table) {
  std::vector<std::string> names;
  for (const auto& [name, node] : table) names.emplace_back(name.str());
  for (const std::string& name : names) {
    const std::string lower = reading::lower_case(name);
    if (table.contains(lower)) continue;
    table.get(name)->visit([&](auto& node) {
      table.insert(lower, std::move(node), toml::preserve_source_value_flags);
    });
    table.erase(name);
  }
}

void lower_entry(toml::node& entry) {
  if (!entry.is_table()) return;
  lower_keys(*entry.as_table());
  for (auto&& [name, node] : *entry.as_table()) lower_entry(node);
}

// The names that a user gives, as in [ground.Rock], keep their letter case.
void lower_document(toml::table& document, std::span<const Table> tables) {
  lower_keys(document);
  for (auto&& [name, node] : document) {
    const auto table = std::ranges::find(tables, name.str(), &Table::name);
    if (table == tables.end()) continue;
    if (toml::array* list = node.as_array()) {
      for (toml::node& entry : *list) lower_entry(entry);
    } else if (node.is_table() && table->form == Form::kNamed) {
      for (auto&& [own_name, entry] : *node.as_table()) lower_entry(entry);
    } else {
      lower_entry(node);
    }
  }
}

// A table with the one key "value". What is not TOML is a text, since shells eat the quotes.
toml::table parse_value(const std::string& text) {
  try {
    if (text.find_first_of("{\n") != std::string::npos) check_key_limits(text);
    return toml::parse("value = " + text);
  } catch (const toml::parse_error&) {
    return toml::table{{"value", text}};
  }
}

std::optional<std::size_t> as_index(std::string_view text) {
  std::size_t index = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), index);
  return fault == std::errc() && end == text.end() ? std::optional(index) : std::nullopt;
}

std::size_t index_in(const toml::array& list, const std::string& name) {
  const auto index = as_index(name);
  if (index && *index < list.size()) return *index;
  throw bad_input(
      fmt::format("\"{}\" is not an index into a list of {}. Count from 0.", name, list.size()));
}

// Makes the tables on the way that the file lacks.
void assign(toml::node& parent, std::string_view key, const toml::node& value) {
  const std::size_t dot = key.find('.');
  const bool last = dot == std::string_view::npos;
  const std::string name(key.substr(0, dot));
  if (toml::array* list = parent.as_array()) {
    const std::size_t index = index_in(*list, name);
    if (last) list->replace(list->cbegin() + static_cast<std::ptrdiff_t>(index), value);
    if (!last) assign((*list)[index], key.substr(dot + 1), value);
    return;
  }
  toml::table* table = parent.as_table();
  if (table == nullptr || (as_index(name) && !table->contains(name))) {
    throw bad_input(fmt::format("the file has no \"{}\" there. Correct the key{}.", name,
                                table != nullptr ? ", or set the whole list first" : ""));
  }
  if (last) table->insert_or_assign(name, value);
  if (!last) assign(table->emplace<toml::table>(name).first->second, key.substr(dot + 1), value);
}

void apply_override(toml::table& document, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw bad_input("this is not KEY=VALUE. Write it as in run.duration=5.");
  }
  const std::string key = setting.substr(0, setting.find_last_not_of(' ', equals - 1) + 1);
  check_key_limits(key);
  assign(document, key, *parse_value(setting.substr(equals + 1)).get("value"));
}

}  // namespace

toml::table parse_document(const std::filesystem::path& file, std::string_view kind,
                           std::span<const Table> tables, std::span<const std::string> overrides) {
  toml::table document = file.empty() && kind == "survey" ? toml::table() : parse_file(file, kind);
  lower_document(document, tables);
  for (const std::string& setting : overrides) {
    try {
      apply_override(document, setting);
    } catch (const Error& error) {
      const std::string origin = file.empty() ? "" : file.string() + ": ";
      throw bad_input(fmt::format("{}--set {}: {}", origin, setting.substr(0, 200), error.what()));
    }
  }
  return document;
}

}  // namespace scree::io
