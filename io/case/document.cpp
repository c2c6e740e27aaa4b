#include "scree/io/case/document.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <sstream>

namespace scree::io {
namespace {

std::string read_file(const std::filesystem::path& file, std::string_view kind) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) {
    throw bad_input(
        fmt::format("{0}: cannot read the {1} ({2}). Name a {1} file, or a folder with a {1}.toml.",
                    file.string(), kind, std::strerror(errno)));
  }
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

toml::table parse_file(const std::filesystem::path& file, std::string_view kind) {
  const std::string text = read_file(file, kind);
  if (text.find('\0') != std::string::npos) {
    throw bad_input(file.string() + ": this is not plain text. Save it as UTF-8.");
  }
  try {
    return toml::parse(text, file.string());
  } catch (const toml::parse_error& error) {
    const std::string_view cause = error.description();
    const char* cure = "Correct the TOML there, and check that the file is complete.";
    if (cause.find("utf-8") != std::string::npos) cure = "Save it as UTF-8.";
    if (cause.find("escape sequence") != std::string::npos) cure = "Write paths with / for \\.";
    throw bad_input(
        fmt::format("{}:{}: {}. {}", file.string(), error.source().begin.line, cause, cure));
  }
}

// A table with the one key "value". What is not TOML is a text, since shells eat the quotes.
toml::table parse_value(const std::string& text) {
  try {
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
  assign(document, key, *parse_value(setting.substr(equals + 1)).get("value"));
}

}  // namespace

toml::table parse_document(const std::filesystem::path& file, std::string_view kind,
                           std::span<const std::string> overrides) {
  toml::table document = file.empty() && kind == "survey" ? toml::table() : parse_file(file, kind);
  for (const std::string& setting : overrides) {
    try {
      apply_override(document, setting);
    } catch (const Error& error) {
      const std::string origin = file.empty() ? "" : file.string() + ": ";
      throw bad_input(fmt::format("{}--set {}: {}", origin, setting, error.what()));
    }
  }
  return document;
}

}  // namespace scree::io
