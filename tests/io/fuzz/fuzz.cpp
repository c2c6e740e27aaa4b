#include "fuzz.hpp"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "scree/solver/core/errors.hpp"

namespace {

// The samples are a few kilobytes.
constexpr std::size_t kLargestBlock = 64 << 20;
// Readers turn bad_alloc into bad input, so the request itself is noted.
std::atomic<std::size_t> refused_block = 0;

}  // namespace

// Not inlined, as g++ then takes malloc and delete for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (size <= kLargestBlock) return std::malloc(size);
  refused_block = size;
  return nullptr;
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = operator new(size, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

namespace scree::test {
namespace {

std::uint64_t setting(const char* variable, std::uint64_t usual) {
  const char* text = std::getenv(variable);
  return text == nullptr ? usual : std::stoull(text);
}

}  // namespace

void fuzz_text(const std::vector<std::string>& samples,
               const std::function<void(const std::string&)>& read, Damage damage) {
  ASSERT_FALSE(samples.empty());
  for (const std::string& sample : samples) ASSERT_NO_THROW(read(sample)) << sample;
  Mutator mutator(samples, damage, setting("SCREE_FUZZ_SEED", 1));
  for (std::uint64_t left = setting("SCREE_FUZZ_INPUTS", 300); left > 0; --left) {
    const std::string input = mutator.next();
    try {
      read(input);
    } catch (const Error& error) {
      EXPECT_EQ(error.failure(), Failure::kBadInput) << error.what();
    } catch (const std::exception& other) {
      ADD_FAILURE() << "it throws " << other.what();
    }
    EXPECT_EQ(refused_block.exchange(0), 0) << "bytes are asked for at once";
    ASSERT_FALSE(testing::Test::HasFailure()) << "for " << testing::PrintToString(input);
  }
}

void fuzz_file(const std::string& name, const std::vector<std::string>& samples,
               const std::function<void(const std::filesystem::path&)>& read, Damage damage) {
  const TempFolder folder;
  fuzz_text(
      samples, [&](const std::string& bytes) { read(write_anew(folder, name, bytes)); }, damage);
}

}  // namespace scree::test
