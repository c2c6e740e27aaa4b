// The inputs that decide a run's physics, which a restart may not change.
#pragma once

#include "scree/io/case/case.hpp"

namespace scree::io {

class PhysicalInputs {
 public:
  // Reads the files that the case names: they are known by their contents, so they may be moved.
  explicit PhysicalInputs(Case input);

  // A line "dotted.key = value" for each.
  std::string text() const;
  // What tells the contents of the files alone.
  std::string files() const;
  // Bad input that names the first key that differs from that earlier text.
  void require_same(const std::string& earlier, const std::filesystem::path& checkpoint) const;

 private:
  struct Input {
    std::string key, value;
    bool is_default;
  };

  Case case_;
  std::vector<Input> inputs_;
};

// The defaults of `young`, `match` and `transfer_loss` have changed since Scree 0.1. A run that
// began with the old ones keeps them, as its strains mean nothing with another stiffness. `earlier`
// is the text of its inputs.
void keep_earlier_defaults(const std::string& earlier, std::vector<Material>& materials,
                           GridSettings& grid);

// Likewise for the presets, and for the grounds of which a case says nothing. Whatever the case
// does not give takes the value that it had.
void keep_earlier_grounds(const std::string& earlier, Case& input);

}  // namespace scree::io
