// The state in a checkpoint, as named tables of doubles. Those hold integers exactly too.
//
// A class lists what it saves once, in a static function serialize(self, visit) that calls
// visit(name, field) for each field. The names are part of the checkpoint format.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace scree {

// A third argument of `visit`, for a field that is younger than some checkpoints. From those it
// keeps the value that it starts with.
struct MayBeAbsent {};
inline constexpr MayBeAbsent kMayBeAbsent;

// A field is a number, which takes one column, or a struct of doubles, which takes one for each. A
// struct of floats names the `Wide` struct of doubles that it is saved as.
template <class Field>
auto widened(const Field& field) {
  if constexpr (std::is_arithmetic_v<Field>)
    return static_cast<double>(field);
  else if constexpr (requires { typename Field::Wide; })
    return static_cast<Field::Wide>(field);
  else
    return field;
}
template <class Field>
using Widened = decltype(widened(std::declval<Field>()));
template <class Field>
inline constexpr int kColumnsOf = int{sizeof(Widened<Field>)} / 8;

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
    each_field(items, divided, [&](const char* name, int columns, int field) {
      add(group + "/" + name, columns, values_of(items, field), divided);
    });
  }
  // Likewise, but each table is copied only while it is written. The items must hold until the next
  // step, or be kept by `owner`.
  template <class Item>
  void add_lazily(const std::string& group, std::span<const Item> items, bool divided,
                  const std::shared_ptr<const void>& owner = {}) {
    each_field(items, divided, [&](const char* name, int columns, int field) {
      add(group + "/" + name, {columns, std::ssize(items), divided,
                               [items, field, owner] { return values_of(items, field); }});
    });
  }
  template <class Item>
  void add_one(const std::string& group, const Item& item) {
    add_all(group, std::span(&item, 1));
  }

 private:
  // A rank without items of its own must still name the tables that are divided.
  template <class Item>
  static void each_field(std::span<const Item> items, bool divided, const auto& visit) {
    int index = 0;
    const auto name_field = [&]<class Field>(const char* name, const Field&, auto... /*absent*/) {
      visit(name, kColumnsOf<Field>, index++);
    };
    if (!items.empty()) {
      Item::serialize(items.front(), name_field);
    } else if constexpr (std::is_default_constructible_v<Item>) {
      const Item blank{};
      if (divided) Item::serialize(blank, name_field);
    }
  }

  template <class Item>
  static std::vector<double> values_of(std::span<const Item> items, int wanted) {
    std::vector<double> values;
    for (const Item& item : items) {
      int index = 0;
      Item::serialize(item, [&]<class Field>(const char*, const Field& field, auto... /*absent*/) {
        if (index++ != wanted) return;
        values.reserve(items.size() * kColumnsOf<Field>);
        for (const double part :
             std::bit_cast<std::array<double, kColumnsOf<Field>>>(widened(field)))
          values.push_back(part);
      });
    }
    return values;
  }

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

  // Reads each of `count` rows into item_at(row), unless that is null. It reads a batch of rows at
  // a time, and none of a batch that it does not need.
  template <class Item>
  void restore_rows(const std::string& group, std::int64_t count, const auto& item_at) const {
    constexpr std::int64_t kBatchSize = 16384;
    std::array<RowRange, 1> batch{};
    std::vector<std::vector<double>> tables;  // in the order of the fields; empty if absent
    for (std::int64_t row = 0; row < count; ++row) {
      if (row % kBatchSize == 0)
        tables.clear(), batch = {{{row, std::min(kBatchSize, count - row)}}};
      Item* const item = item_at(row);
      if (item == nullptr) continue;
      std::size_t index = 0;
      Item::serialize(*item, [&]<class Field>(const char* name, Field& field, auto... absent) {
        constexpr int kColumns = kColumnsOf<Field>;
        if (index == tables.size()) {
          const bool is_absent = sizeof...(absent) > 0 && rows(group + "/" + name) == 0;
          tables.push_back(is_absent ? std::vector<double>()
                                     : read(group + "/" + name, kColumns, batch));
        }
        const std::vector<double>& table = tables[index++];
        if (table.empty()) return;
        std::array<double, kColumns> parts{};
        std::copy_n(table.begin() + row % kBatchSize * kColumns, kColumns, parts.begin());
        field = static_cast<Field>(std::bit_cast<Widened<Field>>(parts));
      });
    }
  }
  template <class Item>
  void restore_all(const std::string& group, std::span<Item> items) const {
    restore_rows<Item>(group, std::ssize(items), [&](std::int64_t row) { return &items[row]; });
  }
  template <class Item>
  void restore_one(const std::string& group, Item& item) const {
    restore_all(group, std::span(&item, 1));
  }
};

}  // namespace scree
