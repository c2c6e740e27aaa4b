#include "scree/io/checkpoint/checkpoint_file.hpp"

#include <algorithm>

#include "scree/io/checkpoint/checksum.hpp"
#include "scree/io/write/hdf5_file.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io {
namespace {

constexpr const char* kInputs = "inputs";

struct DatasetShape {
  std::int64_t rows;
  int columns;
  std::string checksum;
};

void write_table(Hdf5File& out, const std::string& name, Storage storage, const SavedTable& table,
                 const Communicator& ranks) {
  const bool gives = table.divided || ranks.rank() == 0;
  const Rows rows = rows_in_rank_order(gives ? table.rows : 0, ranks);
  const std::vector<double> values = gives ? table.fetch() : std::vector<double>();
  Checksum checksum;
  checksum.add<double>(values, rows.first * table.columns);
  checksum.add_other_ranks(ranks);
  out.add_dataset(name, storage, rows, table.columns, values);
  out.add_attribute(name, "checksum", checksum.text());
}

hid_t open_to_read(const std::filesystem::path& file) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Parallel file systems often have no locks.
  H5Pset_file_locking(access, false, true);
  return H5Fopen(file.c_str(), H5F_ACC_RDONLY, access);
}

bool read_attribute(hid_t owner, const char* name, std::size_t bytes, void* value) {
  const Handle attribute(H5Aopen(owner, name, H5P_DEFAULT));
  return H5Aget_storage_size(attribute) == bytes &&
         H5Aread(attribute, Handle(H5Aget_type(attribute)), value) >= 0;
}

herr_t note_table(hid_t file, const char* name, const H5L_info_t* /*link*/, void* shapes) {
  const Handle object(H5Oopen(file, name, H5P_DEFAULT));
  if (H5Iget_type(object) == H5I_GROUP) return 0;
  const Handle space(H5Dget_space(object));
  hsize_t size[H5S_MAX_RANK] = {0, 1};
  std::string checksum(Checksum::kDigits, ' ');
  if (H5Sget_simple_extent_dims(space, size, nullptr) < 0 ||
      !read_attribute(object, "checksum", checksum.size(), checksum.data())) {
    return -1;
  }
  (*static_cast<std::map<std::string, DatasetShape>*>(shapes))[name] = {
      static_cast<std::int64_t>(size[0]), static_cast<int>(size[1]), checksum};
  return 0;
}

bool read_rows(hid_t dataset, int columns, RowRange rows, double* values) {
  if (rows.count == 0) return true;
  const hsize_t start[] = {static_cast<hsize_t>(rows.first), 0};
  const hsize_t count[] = {static_cast<hsize_t>(rows.count), static_cast<hsize_t>(columns)};
  const Handle space(H5Dget_space(dataset));
  const Handle memory(H5Screate_simple(columns == 1 ? 1 : 2, count, nullptr));
  return H5Sselect_hyperslab(space, H5S_SELECT_SET, start, nullptr, count, nullptr) >= 0 &&
         H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values) >= 0;
}

// Collective. Each rank reads its share, a piece at a time.
bool matches_checksum(hid_t dataset, const DatasetShape& shape, const Communicator& ranks) {
  constexpr std::int64_t kRowsAtOnce = 1 << 15;
  const std::int64_t end = shape.rows * (ranks.rank() + 1) / ranks.size();
  Checksum checksum;
  std::vector<double> values;
  for (std::int64_t row = shape.rows * ranks.rank() / ranks.size(); row < end; row += kRowsAtOnce) {
    const RowRange piece{row, std::min(kRowsAtOnce, end - row)};
    values.resize(piece.count * shape.columns);
    if (!read_rows(dataset, shape.columns, piece, values.data())) break;
    checksum.add<double>(values, row * shape.columns);
  }
  checksum.add_other_ranks(ranks);
  return checksum.text() == shape.checksum;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& file, const Snapshot& snapshot,
                      const std::string& inputs, const MpiCommunicator& ranks) {
  constexpr double kHeaderBytes = 1024;  // for each table
  auto bytes = static_cast<double>(ranks.rank() == 0 ? inputs.size() : 0);
  for (const auto& [name, table] : snapshot.tables()) {
    if (ranks.rank() == 0) bytes += kHeaderBytes;
    if (ranks.rank() == 0 || table.divided)
      bytes += 8.0 * table.columns * static_cast<double>(table.rows);
  }

  Hdf5File out(file, static_cast<std::int64_t>(ranks.sum(bytes)), ranks);
  out.add_attribute("/", "format", std::array{kCheckpointFormat});
  const auto letters = [&] {
    const auto* first = reinterpret_cast<const unsigned char*>(inputs.data());
    return std::vector<double>(first, first + inputs.size());
  };
  write_table(out, kInputs, Storage::kByte, {1, std::ssize(inputs), false, letters}, ranks);
  for (const auto& [name, table] : snapshot.tables())
    write_table(out, name, Storage::kDouble, table, ranks);
  out.flush();
  out.close();
}

struct CheckpointFile::Contents {
  explicit Contents(const std::filesystem::path& path) : file(open_to_read(path)) {
    listed = read_attribute(file, "format", sizeof format, &format) &&
             H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note_table, &shapes) >= 0 &&
             shapes.contains(kInputs);
  }

  Handle file;
  int format = 0;
  std::map<std::string, DatasetShape> shapes;
  bool listed;
};

CheckpointFile::CheckpointFile(std::filesystem::path file)
    : path_(std::move(file)), contents_(std::make_unique<Contents>(path_)) {}

CheckpointFile::~CheckpointFile() = default;

std::optional<std::string> CheckpointFile::damage(const Communicator& ranks) const {
  if (const double format = ranks.max(contents_->format); format > kCheckpointFormat) {
    throw bad_input(fmt::format(
        "{}: this checkpoint has format {}, and this Scree reads up to {}. Use a later Scree.",
        path_.string(), format, kCheckpointFormat));
  }
  if (ranks.any(!contents_->listed)) return "it cannot be read as a checkpoint";
  for (const auto& [name, shape] : contents_->shapes) {
    const Handle dataset(H5Dopen2(contents_->file, name.c_str(), H5P_DEFAULT));
    if (!matches_checksum(dataset, shape, ranks))
      return fmt::format("its table {} does not match its checksum", name);
  }
  return std::nullopt;
}

std::string CheckpointFile::inputs() const {
  std::string text;
  for (const double letter : read_all(kInputs))
    text += static_cast<char>(static_cast<unsigned char>(letter));
  return text;
}

std::int64_t CheckpointFile::rows(const std::string& name) const {
  const auto shape = contents_->shapes.find(name);
  return shape == contents_->shapes.end() ? 0 : shape->second.rows;
}

std::vector<double> CheckpointFile::read(const std::string& name, int columns,
                                         std::span<const RowRange> ranges) const {
  const auto shape = contents_->shapes.find(name);
  if (shape == contents_->shapes.end() || shape->second.columns != columns) {
    throw bad_input(
        fmt::format("{} has no table {} of {} columns. Restart from another checkpoint.",
                    path_.string(), name, columns));
  }
  std::int64_t count = 0;
  for (const RowRange& range : ranges) count += range.count;
  std::vector<double> values(count * columns);
  double* next = values.data();
  const Handle dataset(H5Dopen2(contents_->file, name.c_str(), H5P_DEFAULT));
  for (const RowRange& range : ranges) {
    // The file has been checked, so this is a failure of one rank, which aborts the job.
    if (!read_rows(dataset, columns, range, next))
      throw std::runtime_error(fmt::format("{}: cannot read {}", path_.string(), name));
    next += range.count * columns;
  }
  return values;
}

}  // namespace scree::io
