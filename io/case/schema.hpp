// The tables of each kind of file. Reading, --set, the resolved case and the reference all walk
// these.
#pragma once

#include "scree/io/case/element.hpp"
#include "scree/io/case/key.hpp"

namespace scree::io {

// [run], [[block]] and [ground.NAME].
enum class Form { kSingle, kList, kNamed };

// With their conditions as they stand at the call.
using KeyList = std::function<std::vector<Key>()>;

// One [[block]], say. It is valid until its table grows.
struct Entry {
  std::string name;  // in a named table
  KeyList keys;
};

struct Table {
  std::string_view name;
  Form form;
  std::string_view help;
  std::function<Entry(const std::string& name)> add;  // an entry with the default values
  std::function<std::vector<Entry>()> entries;

  // As the case file writes it.
  std::string header(std::string_view entry_name = "NAME") const;
};

std::vector<Key> top_level_keys(Case& input);
std::vector<Table> tables_of(Case& input);
std::vector<Key> top_level_keys(ElementCase& input);
std::vector<Table> tables_of(ElementCase& input);
std::vector<Key> keys_of(TestEntry& entry);
std::vector<Key> top_level_keys(Study& study);
std::vector<Table> tables_of(Study& study);
std::vector<Key> top_level_keys(Survey& survey);
std::vector<Table> tables_of(Survey& survey);
std::vector<Key> top_level_keys(Validation& site);
std::vector<Table> tables_of(Validation& site);

}  // namespace scree::io
