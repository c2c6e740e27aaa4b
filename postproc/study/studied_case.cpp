#include "scree/postproc/study/studied_case.hpp"

#include "scree/io/checkpoint/input_files.hpp"
#include "scree/io/checkpoint/inputs.hpp"

namespace scree::study {

StudiedCase StudiedCase::read(const io::Study& study, std::span<const std::string> settings) {
  if (!io::is_element_case(*study.case_file)) return {io::read_case(*study.case_file, settings)};
  StudiedCase found{{}, io::read_element_case(*study.case_file, settings)};
  found.run.file = found.tests->file;
  return found;
}

io::Paths StudiedCase::files() const { return tests ? tests->files() : io::input_files(run); }

std::string StudiedCase::named_contents() const {
  if (!tests) return io::PhysicalInputs(run).files();
  if (!tests->materials_from) return "";
  return io::resolved_case(io::read_case(*tests->materials_from));
}

std::string StudiedCase::resolved() const {
  return tests ? io::resolved_element_case(*tests) : io::resolved_case(run);
}

}  // namespace scree::study
