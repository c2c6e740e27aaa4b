#include "scree/io/read/deposit.hpp"

#include "deposit_sample.hpp"
#include "reader_fixture.hpp"

namespace scree::test {
namespace {

using DepositFiles = ReaderTest;

TEST_F(DepositFiles, AreRefusedWithNumbersThatNoRunWrites) {
  EXPECT_EQ(io::read_deposit(folder.write("a.json", deposit_sample()), 0).blocks.size(), 3);
  const std::pair<std::string, const char*> changes[] = {
      {R"("time":)", "1e308"},      {R"("scale":)", "1e-160"},  {R"("density":)", "1e308"},
      {R"("shape":)", "0.5"},       {R"("entry":)", "-7"},      {R"("parent":)", "1e30"},
      {R"("position":[)", "1e160"}, {R"("blows":[[)", "-1e308"}};
  for (const auto& [key, number] : changes) {
    std::string text = deposit_sample();
    const std::size_t start = text.find(key) + key.size();
    text.replace(start, text.find(',', start) - start, number);
    EXPECT_THAT(refusal([&] { io::read_deposit(folder.write("a.json", text), 0); }),
                HasSubstr("is damaged"))
        << key;
  }
}

}  // namespace
}  // namespace scree::test
