// The state in a checkpoint, as named tables of doubles. Those hold integers exactly too.
//
// A class lists what it saves once, in a static function serialize(self, visit) that calls
// visit(name, field) for each field. The names are part of the checkpoint format.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace scree {

// A third argument of `visit`, for a field that is younger than some checkpoints. From those it
// keeps the value that it starts with.
struct MayBeAbsent {};
inline constexpr MayBeAbsent kMayBeAbsent;

// A field is a number, which takes one column, or a struct of doubles, which takes one for each.
template <class Field>
inline constexpr int kColumnsOf = std::is_arithmetic_v<Field> ? 1 : int{sizeof(Field)} / 8;

struct SavedTable {
  int columns = 1;
  std::int64_t rows = 0;
  bool divided = false;  // each rank has its own rows; otherwise all have the same
  std::function<std::vector<double>()> fetch;  // called only when the table is written
};

// The tables to be saved. Every rank has the same names, and the fetches hold until the next step.
class Snapshot {
 public:
  const std::map<std::string, SavedTable>& tables() const { return tables_; }

  void add(const std::string& name, SavedTable table) { tables_[name] = std::move(table); }
  void add(const std::string& name, int columns, std::vector<double> values, bool divided = false) {
    const std::int64_t rows = std::ssize(values) / columns;
    add(name, {columns, rows, divided, [all = std::move(values)] { return all; }});
  }

  // Adds a table for each field that the items serialize, with a row for each item.
  template <class Item>
  void add_all(const std::string& group, std::span<const Item> items, bool divided = false) {
    std::map<std::string, std::pair<int, std::vector<double>>> found;
    if constexpr (std::is_default_constructible_v<Item>) {
      const Item blank{};
      Item::serialize(blank, [&]<class Field>(const char* name, const Field&, auto...) {
        if (divided) found[name].first = kColumnsOf<Field>;
      });
    }
    for (const Item& item : items) {
      Item::serialize(
          item, [&]<class Field>(const char* name, const Field& field, auto... /*absent*/) {
            auto& [columns, values] = found[name];
            columns = kColumnsOf<Field>;
            if constexpr (std::is_arithmetic_v<Field>) {
              values.push_back(static_cast<double>(field));
            } else {
              const auto parts = std::bit_cast<std::array<double, kColumnsOf<Field>>>(field);
              values.insert(values.end(), parts.begin(), parts.end());
            }
          });
    }
    const std::string prefix = group + "/";
    for (auto& [name, table] : found)
      add(prefix + name, table.first, std::move(table.second), divided);
  }
  template <class Item>
  void add_one(const std::string& group, const Item& item) {
    add_all(group, std::span(&item, 1));
  }

 private:
  std::map<std::string, SavedTable> tables_;
};

struct RowRange {
  std::int64_t first = 0, count = 0;
};

// The tables of a checkpoint. Any rank may read any rows. A table of another shape is bad input.
class SavedState {
 public:
  virtual ~SavedState() = default;

  // It is 0 for a table that is not there.
  virtual std::int64_t rows(const std::string& name) const = 0;
  virtual std::vector<double> read(const std::string& name, int columns,
                                   std::span<const RowRange> ranges) const = 0;

  std::vector<double> read_all(const std::string& name, int columns = 1) const {
    return read(name, columns, std::array{RowRange{0, rows(name)}});
  }

  template <class Item>
  void restore_all(const std::string& group, std::span<Item> items) const {
    std::map<std::string, std::vector<double>> tables;
    const std::array whole{RowRange{0, std::ssize(items)}};
    for (std::size_t row = 0; row < items.size(); ++row) {
      Item::serialize(items[row], [&]<class Field>(const char* name, Field& field, auto... absent) {
        if (sizeof...(absent) > 0 && rows(group + "/" + name) == 0) return;
        constexpr int kColumns = kColumnsOf<Field>;
        if (row == 0) tables[name] = read(group + "/" + name, kColumns, whole);
        std::array<double, kColumns> parts{};
        for (int c = 0; c < kColumns; ++c) parts[c] = tables[name][row * kColumns + c];
        if constexpr (std::is_arithmetic_v<Field>) {
          field = static_cast<Field>(parts[0]);
        } else {
          field = std::bit_cast<Field>(parts);
        }
      });
    }
  }
  template <class Item>
  void restore_one(const std::string& group, Item& item) const {
    restore_all(group, std::span(&item, 1));
  }
};

}  // namespace scree
