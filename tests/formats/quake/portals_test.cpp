#include "formats/quake/portals.h"

#include <sstream>

#include "formats/quake/bsp.h"
#include "samples.h"

namespace partita::quake {
namespace {

constexpr std::string_view kClusteredPortals = "PRT2\n3\n2\n1\n3 1 0 (0 0 0.1) (1 0 0) (0 -1e-20 0) \n1 -1\n0 2 -1\n";

PortalFile portals_of(std::string_view text) { return parse_portals("a.prt", buffer_of(text)); }

TEST(QuakePortals, ReadsAndWritesClusters) {
  const PortalFile file{2, {1, 0, 1}, {{{1, 0}, 0, 3}}, {{0, 0, 0.1}, {1, 0, 0}, {0, -1e-20, 0}}};
  EXPECT_EQ(portals_of(kClusteredPortals), file);
  EXPECT_EQ(portals_of("PRT1-AM\n2\n1\n3\n3 1 0 (0 0 0.1) (1 0 0) (0 -1e-20 0)\n1\n0\n1\n"), file);
  EXPECT_EQ(format_portals(file), kClusteredPortals);
}

TEST(QuakePortals, TakesEachLeafOfPrt1AsACluster) {
  const PortalFile file = portals_of("PRT1\r\n2\r\n1\r\n3 0 1 (0 0 -0.000000 ) (1.000000 0 0 ) ( 0 1 0 )");
  EXPECT_THAT(file.cluster_of_leaf, testing::ElementsAre(0, 1));
  EXPECT_EQ(format_portals(file), "PRT1\n2\n1\n3 0 1 (0 0 0) (1 0 0) (0 1 0) \n");
}

TEST(QuakePortals, NamesThePlaceOfAFault) {
  for (const auto& [text, message] : std::initializer_list<std::array<const char*, 2>>{
           {"PRT3\n", "a.prt: line 1, column 1: expected PRT1, PRT1-AM or PRT2, found \"PRT3\""},
           {"PRT1-AM\n2\n0\n2\n0\n2\n", "line 6, column 1: expected a leaf's cluster from 0 to 1"},
           {"PRT1\n99999999999\n", "line 2, column 1: expected the number of leaves from 0 to 16777216"},
           {"PRT1\n2\n2\n3 0 1 (0 0 0) (1 0 0) (0 1 0)\n", "cut short: it has 1 of 2 portals"},
           {"PRT1\n2\n1\n3 0 2 (0 0 0)", "line 4, column 5: expected a leaf or cluster from 0 to 1"},
           {"PRT1\n2\n1\n2 0 1 (0 0 0)", "a number of corners from 3"},
           {"PRT1\n2\n0\n3 0 1", "line 4, column 1: expected the end of the file"},
           {"PRT2\n2\n2\n0\n0 -1\n1 0 -1", "line 6, column 3: leaf 0 is already in cluster 0"},
           {"PRT2\n2\n1\n0\n0 -1\n", "leaf 1 is in no cluster"}}) {
    EXPECT_THAT(test::error_from([source = text] { return portals_of(source); }), testing::HasSubstr(message));
  }
}

TEST(QuakePortals, GivesOnlyErrorsForDamagedText) {
  expect_only_errors_from_damage(std::string(kClusteredPortals), [](Buffer<char> bytes) {
    const PortalFile file = parse_portals("a.prt", std::move(bytes));
    const std::string text = format_portals(file);
    EXPECT_EQ(test::error_from([&] { EXPECT_EQ(portals_of(text), file); }), "");
  });
}

TEST(QuakePortals, WritesALeakTrailAPointToALine) {
  EXPECT_EQ(format_leak_trail(std::vector<Vec3>{{1, -2, 0.5}, {-0.0, 4096, 3}}), "1 -2 0.5\n0 4096 3\n");
}

std::vector<double> numbers_after_magic(std::string text) {
  std::ranges::replace(text, '(', ' ');
  std::ranges::replace(text, ')', ' ');
  std::istringstream stream(text.substr(4));
  std::vector<double> numbers;
  for (double number = 0; stream >> number;) numbers.push_back(number);
  EXPECT_TRUE(stream.eof());
  return numbers;
}

TEST(QuakePortals, RewritesRealFilesWithTheSameNumbers) {
  SKIP_WITHOUT(quake_corpus());
  for (std::filesystem::path path : corpus_files("reference", ".prt")) {
    SCOPED_TRACE(path);
    const PortalFile file = read_portals(path);
    const std::string text = format_portals(file);
    EXPECT_TRUE(portals_of(text) == file);
    EXPECT_TRUE(numbers_after_magic(text) == numbers_after_magic(bytes_in(path)));
    EXPECT_EQ(file.cluster_of_leaf.size(), read_bsp(path.replace_extension(".bsp")).models[0].leaf_count);
  }
}

}  // namespace
}  // namespace partita::quake
