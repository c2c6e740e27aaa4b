// Walks a parsed file along the schema.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/document.hpp"
#include "scree/io/case/suggest.hpp"

namespace scree::io {
namespace {

std::string dotted(std::string_view parent, std::string_view name) {
  return parent.empty() ? std::string(name) : fmt::format("{}.{}", parent, name);
}

struct Item {
  std::string name;
  const toml::node* node;
};

// toml++ sorts a table by name. What overrides added comes last.
std::vector<Item> in_file_order(const toml::table& table) {
  std::vector<Item> items;
  for (const auto& [name, node] : table) items.push_back({std::string(name.str()), &node});
  std::ranges::sort(items, {}, [](const Item& item) {
    const int line = line_of(*item.node);
    return std::tuple(line > 0 ? line : std::numeric_limits<int>::max(),
                      item.node->source().begin.column, item.name);
  });
  return items;
}

// The keys of a table within it come by their dotted names.
std::vector<Item> flattened(const toml::table& table, const std::vector<Key>& keys) {
  std::vector<Item> items;
  for (const Item& item : in_file_order(table)) {
    const auto is_within = [&](const Key& key) { return key.name.starts_with(item.name + "."); };
    if (!item.node->is_table() || std::ranges::none_of(keys, is_within)) {
      items.push_back(item);
      continue;
    }
    for (const Item& inner : in_file_order(*item.node->as_table()))
      items.push_back({dotted(item.name, inner.name), inner.node});
  }
  return items;
}

class Reader {
 public:
  Reader(KeyedFile& input, std::vector<Table> tables)
      : input_(input), folder_(input.file.parent_path()), tables_(std::move(tables)) {}

  void read(const toml::table& document, const KeyList& top_keys) {
    const std::vector<Key> keys = top_keys();
    std::vector<std::string_view> known = names_of(tables_);
    for (const Key& key : keys) known.push_back(key.name);
    for (const Item& item : in_file_order(document)) {
      const auto table = std::ranges::find(tables_, item.name, &Table::name);
      if (table != tables_.end()) {
        read_table(*table, *item.node);
      } else {
        read_key(item, keys, known, "");
      }
    }
    check_keys(top_keys(), "");
  }

 private:
  void read_table(const Table& table, const toml::node& node) {
    const std::string path(table.name);
    if (table.form == Form::kSingle) {
      read_entry(table, node, "");
      return;
    }
    input_.lines[path] = line_of(node);
    if (table.form == Form::kList ? !node.is_array() : !node.is_table()) refuse_form(table, path);
    if (table.form == Form::kNamed) {
      for (const Item& item : in_file_order(*node.as_table())) {
        read_entry(table, *item.node, item.name);
      }
      return;
    }
    int index = 0;
    for (const toml::node& item : *node.as_array())
      read_entry(table, item, std::to_string(index++));
  }

  void read_entry(const Table& table, const toml::node& node, const std::string& name) {
    const std::string path =
        table.form == Form::kSingle ? std::string(table.name) : dotted(table.name, name);
    input_.lines[path] = line_of(node);
    if (!node.is_table()) refuse_form(table, path);
    const Entry entry = table.add(name);
    for (const bool early : {true, false}) {
      // An early key may change which variables the others are bound to.
      const std::vector<Key> keys = entry.keys();
      const std::vector<std::string_view> known = names_of(keys);
      for (const Item& item : flattened(*node.as_table(), keys)) {
        const auto key = std::ranges::find(keys, item.name, &Key::name);
        if (early == (key != keys.end() && key->sets_others)) read_key(item, keys, known, path);
      }
    }
    check_keys(entry.keys(), path);
  }

  // Only when all are read is it known which apply.
  void check_keys(const std::vector<Key>& keys, const std::string& path) const {
    for (const Key& key : keys) check_applies(key, path);
    for (const Key& key : keys) check_present(key, path);
  }

  void read_key(const Item& item, const std::vector<Key>& keys,
                std::span<const std::string_view> known, const std::string& parent) {
    const std::string path = dotted(parent, item.name);
    input_.lines[path] = line_of(*item.node);
    const auto key = std::ranges::find(keys, item.name, &Key::name);
    if (key == keys.end()) refuse(input_, path, "is not a known key. " + suggest(item.name, known));
    try {
      read_value(*item.node, *key, folder_);
    } catch (const Error& error) {
      refuse(input_, path, error.what());
    }
  }

  void check_applies(const Key& key, const std::string& path) const {
    if (key.condition.holds || !input_.lines.contains(dotted(path, key.name))) return;
    refuse(input_, dotted(path, key.name),
           fmt::format("applies only {}. Remove it.", key.condition.text));
  }

  void check_present(const Key& key, const std::string& path) const {
    if (!key.is_required || !key.condition.holds || input_.lines.contains(dotted(path, key.name)))
      return;
    std::string cure = "Give " + expectation(key);
    if (!key.unit.empty()) cure += fmt::format(" ({})", key.unit);
    if (!key.condition.text.empty()) cure += fmt::format("; it is needed {}", key.condition.text);
    refuse(input_, dotted(path, key.name), fmt::format("is missing. {}.", cure));
  }

  [[noreturn]] void refuse_form(const Table& table, const std::string& path) const {
    refuse(input_, path,
           fmt::format("has the wrong form. Write the header as {}.", table.header()));
  }

  KeyedFile& input_;
  std::filesystem::path folder_;
  std::vector<Table> tables_;
};

}  // namespace

void read_tables(const toml::table& document, KeyedFile& input, const KeyList& top_keys,
                 std::vector<Table> tables) {
  Reader(input, std::move(tables)).read(document, top_keys);
}

}  // namespace scree::io
